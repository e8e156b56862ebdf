import type { Decision } from './decisions.js';
import type { Leaf, Skeleton } from './skeleton.js';
import type { Conditions, Facts, FormTraits, Plan, PlanNode } from './types.js';

/** A plan with all that is needed to talk about it. Decisions, diffs, findings and verdicts start here. */
export interface PlanView {
  readonly plan: Plan;
  readonly traits: FormTraits;
  readonly skeleton: Skeleton;
  facts(node: PlanNode): Facts;
  conditions(node: PlanNode): Conditions;
  /** The query's own name for a leaf where that is certain, else the plan's. */
  nameOf(leaf: Leaf): string;
  decisions(): readonly Decision[];
}
