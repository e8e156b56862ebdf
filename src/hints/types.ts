import type { CauseCode } from './causes.js';

export interface Cause {
  readonly code: CauseCode;
  /** A sentence in the query's own names, without a capital or a full stop. */
  readonly message: string;
  /** The input points to this cause without proving it. */
  readonly likely?: boolean;
  /** What to try, or to pass to hintcheck, where no edit follows from the cause. */
  readonly next?: string;
}

/** Replaces the SQL's characters from `start` up to `end`. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface Fix {
  /** What to write or do. */
  readonly text: string;
  /** The same as edits to the SQL; empty where the hint did not come from a SQL text. */
  readonly edits: readonly Edit[];
  /** There is no doubt what the author meant, so `lint --fix` applies it. */
  readonly safe: boolean;
}

/** Lines and columns count from 1; `input` is the text that holds the hint (a plan file where it echoes the SQL). */
export interface Position {
  readonly input: 'sql' | 'after';
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}
