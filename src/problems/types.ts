import type { Fix } from '../hints/types.js';

/** Lines and columns count from 1, and the end is exclusive. */
export interface Place {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
}

/** One thing that passes or fails as a whole: a file or a query. */
export interface GradedItem {
  readonly name: string;
  readonly problems: readonly Problem[];
}

/** `unchecked` exits 2 and `error` 1; the others fail nothing. */
export type ProblemSeverity = 'unchecked' | 'error' | 'warning' | 'note';

/** It quotes no literal from a plan. */
export interface Problem {
  readonly code: string;
  readonly severity: ProblemSeverity;
  readonly message: string;
  readonly place: Place;
  readonly fix?: Fix;
}
