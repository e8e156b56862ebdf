import { type Dialect, dialectFor } from '../dialects/index.js';
import { positionsIn } from '../hints/report.js';
import type { Position } from '../hints/types.js';
import { lintVariants } from '../lint/index.js';
import type { LintResult } from '../lint/types.js';
import type { Place } from '../problems/types.js';
import type { SourceFile } from '../source-file.js';
import type { Span } from '../sql/lexer.js';
import { readerFor } from '../statements/index.js';
import { readScriptFile } from '../statements/script.js';
import type { FoundStatement, SqlVariant } from '../statements/types.js';
import type { QueryKey } from './baseline/names.js';
import type { FileSettings, QuerySettings } from './config/settings.js';
import { readSuppressions, type Suppressions } from './suppressions.js';

/** One statement of a file, in one of its parameter cases. */
export interface GateQuery extends QueryKey, Suppressions {
  /** The whole file. */
  readonly source: SourceFile;
  /** Its first hint, or else its start. */
  readonly place: Place;
  readonly settings: QuerySettings;
  /** The DDL of the config's `schema`. */
  readonly schema?: readonly string[];
  /** Absent where it can only be linted. */
  readonly plannable?: SqlVariant;
  /** Where a span of the file is. */
  locate(span: Span): Position;
  lint(): LintResult;
}

export async function queriesIn(
  file: string,
  source: SourceFile,
  settingsOf: FileSettings['of'],
  schema?: readonly string[],
): Promise<GateQuery[]> {
  const dialectOf = ({ dialect, engineVersion }: QuerySettings): Dialect => dialectFor(dialect, engineVersion);
  const locate = positionsIn(source.text, 'sql');
  const placeOf = ({ start }: Pick<Span, 'start'>): Place => {
    const { line, column } = locate({ start, end: start });
    return { file: source.name, line, column };
  };
  const found = (await readerFor(file))(source.text).statements(dialectOf(settingsOf()));
  const names = namesOf(found);
  return found.flatMap(({ plannable, variants, comments, start }, index) => {
    const statement = names[index];
    const settings = settingsOf(statement);
    const query = {
      file,
      statement,
      source,
      settings,
      schema,
      plannable,
      locate,
      place: placeOf({ start }),
      lint: () => lintVariants(variants, { dialect: dialectOf(settings), schema, place: locate }),
      ...readSuppressions(comments, placeOf),
    };
    const cases = plannable ? Object.keys(settings.parameters ?? {}) : [];
    return cases.length > 0 ? cases.map((name) => ({ ...query, case: name })) : query;
  });
}

/** What the first statement that reaches `line` goes by. The only one of a file needs no name. */
export function statementNameAt(sql: string, line: number, dialect: Dialect): string | undefined {
  const locate = positionsIn(sql, 'sql');
  const found = readScriptFile(sql).statements(dialect);
  return namesOf(found)[
    found.findIndex(({ plannable }) => plannable && locate(plannable.hinted.statement).endLine >= line)
  ];
}

/** Names that differ only in case would share a baseline on some file systems, so they count as repeats. */
function namesOf(found: readonly FoundStatement[]): (string | undefined)[] {
  const uses = new Map<string, number>();
  return found.map(({ name }, index) => {
    if (name === undefined && found.length === 1) return undefined;
    const own = name ?? String(index + 1);
    const use = (uses.get(own.toLowerCase()) ?? 0) + 1;
    uses.set(own.toLowerCase(), use);
    return use === 1 ? own : `${own}~${use}`;
  });
}
