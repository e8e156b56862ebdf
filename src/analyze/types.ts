import type { TreeRow } from '../diff/types.js';
import type { DialectName } from '../plan/types.js';
import type { Result } from '../results.js';

export interface AnalyzeInput {
  readonly plan: string;
  readonly sql?: string;
  readonly dialect?: DialectName;
  /** DDL that says what the statement's names are: one text, or several in the order in which they apply. */
  readonly schema?: string | readonly string[];
}

export interface AnalyzeResult extends Result {
  readonly tree: readonly TreeRow[];
  /** The gravest first. A healthy plan has none. */
  readonly findings: readonly Finding[];
}

/** The codes are stable: configs and suppressions name them. */
export type FindingCode =
  | 'large-build-side'
  | 'large-broadcast'
  | 'large-shuffle'
  | 'large-nested-loop'
  | 'missing-runtime-filter'
  | 'missing-statistics'
  | 'misestimate'
  | 'spill'
  | 'skew'
  | 'wasteful-filter'
  | 'disabled-operator'
  | 'gporca-fallback'
  | 'pqe-operator'
  | 'not-colocated';

export type Severity = 'high' | 'medium' | 'low';

/** Something in a plan that is likely to make it slow. It quotes no literal. */
export interface Finding {
  readonly code: FindingCode;
  readonly severity: Severity;
  /** The operator at fault. */
  readonly line: number;
  /** `line`, then the other operators concerned. */
  readonly lines: readonly number[];
  /** What is wrong, with its numbers. */
  readonly message: string;
  /** What to do about it. */
  readonly advice: string;
  /** In the engine's own syntax, where a hint would help. */
  readonly hint?: string;
}
