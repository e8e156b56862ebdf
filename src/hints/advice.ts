import type { JoinMethod, ScanMethod } from '../plan/types.js';
import type { JoinStep } from './demands.js';
import type { HintLanguage } from './hint.js';
import type { Rule } from './rules/rule.js';

/** A second hint language, which a session sets and no comment holds. */
export interface Advice extends Pick<HintLanguage, 'read' | 'print'> {
  /** The setting that takes it. */
  readonly setting: string;
  readonly rules: readonly Rule[];
  /** What to check when no advice seems to be read. */
  readonly checklist: readonly string[];
}

export interface QualifiedName {
  readonly schema?: string;
  readonly name: string;
}

/** The `level` of a relation of the main query. */
export const TOP_LEVEL = '';

/** `alias#occurrence/schema.partition@level`: one relation, where a hint's name means all that bear it. */
export interface AdviceTarget {
  readonly alias: string;
  readonly occurrence: number;
  readonly partition?: QualifiedName;
  /** The name of the subquery, CTE or subplan that it is planned in. */
  readonly level: string;
}

/** What a tag asks of its targets. */
export type AdviceGoal =
  | { readonly kind: 'advised-scan'; readonly method: ScanMethod; readonly index?: QualifiedName }
  | { readonly kind: 'advised-order'; readonly steps: readonly JoinStep[] }
  | { readonly kind: 'inner-side'; readonly method: JoinMethod; readonly cache?: 'Materialize' | 'Memoize' }
  | { readonly kind: 'gather'; readonly operator: 'Gather' | 'Gather Merge' }
  | { readonly kind: 'semijoin'; readonly unique: boolean }
  | { readonly kind: 'no-gather' }
  | { readonly kind: 'partitionwise' }
  | { readonly kind: 'foreign-join' }
  | { readonly kind: 'not-scanned' };

/** One request of plan advice. */
export type AdviceDemand = AdviceGoal & {
  /** Each is one relation or the join of several. Only a join order has more than one. */
  readonly operands: readonly (readonly AdviceTarget[])[];
  /** The targets are known to be right, so what a plan does not print of them is taken on trust. */
  readonly confirmed?: boolean;
};
