import type { Dialect } from '../dialects/index.js';
import type { HintedStatement } from '../hints/script.js';
import type { Comment } from '../sql/types.js';
import type { Assembly } from './assembly.js';

/** Reads the text of one kind of file. */
export type SqlReader = (text: string) => FileSql;

export interface FileSql {
  /** The file is SQL throughout. */
  readonly isScript?: boolean;
  statements(dialect: Dialect): FoundStatement[];
}

/** One query of a file. Its offsets are in the file. */
export interface FoundStatement {
  readonly name?: string;
  readonly start: number;
  readonly comments: readonly Comment[];
  /** All that it can send: dynamic SQL has a variant for each alternative. */
  readonly variants: readonly SqlVariant[];
  /** Absent where the statement can only be linted. */
  readonly plannable?: SqlVariant;
}

/** A statement with the SQL that it stands in, and the way back from there to the file. */
export interface SqlVariant extends Assembly {
  readonly hinted: HintedStatement;
}
