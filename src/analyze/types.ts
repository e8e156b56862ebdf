import type { TreeRow } from '../diff/types.js';
import type { DialectName } from '../plan/types.js';
import type { Result } from '../results.js';

export interface AnalyzeInput {
  readonly plan: string;
  readonly sql?: string;
  readonly dialect?: DialectName;
  /** DDL that says what the statement's names are: one text, or several in the order in which they apply. */
  readonly schema?: string | readonly string[];
  /** Adds each partition to `tree`, under the row of its table. */
  readonly trees?: boolean;
}

export interface AnalyzeResult extends Result {
  readonly tree: readonly TreeRow[];
  /** Absent where the plan was not timed. */
  readonly time?: TimeSpent;
  /** Those with the most time at stake first, or without times the gravest. A healthy plan has none. */
  readonly findings: readonly Finding[];
}

export interface TimeSpent {
  /** The whole query, with its planning where the plan prints that. */
  readonly totalMs: number;
  /** The few operators or phases that took the most of it, the longest first. */
  readonly mostIn: readonly { readonly label: string; readonly ms: number; readonly line: number }[];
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
  | 'not-colocated'
  | 'one-row-estimates'
  | 'repeated-subplan'
  | 'slow-limit'
  | 'discarded-groups'
  | 'no-pruning'
  | 'slow-exchange'
  | 'coordinator-work'
  | 'slow-planning'
  | 'slow-jit'
  | 'slow-triggers'
  | 'lock-wait'
  | 'engine-advice'
  | 'slow-operator';

export type Severity = 'high' | 'medium' | 'low';

/** Something in a plan that is likely to make it slow. It quotes no literal. */
export interface Finding {
  readonly code: FindingCode;
  readonly severity: Severity;
  /** The operator at fault. */
  readonly line: number;
  /** `line`, then the other operators concerned. */
  readonly lines: readonly number[];
  /** The same operators by their places in the plan, as in `TreeRow`. None for a finding on a line below the tree. */
  readonly operators: readonly number[];
  /** The measured time that it accounts for, and so the most that mending it can save. */
  readonly timeMs?: number;
  /** What is wrong, with its numbers. */
  readonly message: string;
  /** What to do about it. */
  readonly advice: string;
  /** In the engine's own syntax, where one or several hints should make the query faster. */
  readonly hint?: string;
}
