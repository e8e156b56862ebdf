import type { Decision } from './decisions.js';
import type { Conditions, Facts } from './facts.js';
import type { KnownNames } from './partitions.js';
import type { Leaf, Skeleton } from './skeleton.js';
import type { FormTraits, Plan, PlanNode } from './types.js';

/** A plan with all that is needed to talk about it. Decisions, diffs, findings and verdicts start here. */
export interface PlanView {
  readonly plan: Plan;
  readonly traits: FormTraits;
  readonly skeleton: Skeleton;
  readonly catalog?: KnownNames['catalog'];
  /** The operator's place in the plan, from 0, parents first. Unlike its line, no other operator shares it. */
  idOf(node: PlanNode): number;
  facts(node: PlanNode): Facts;
  conditions(node: PlanNode): Conditions;
  /** The query's own name for a leaf where that is certain, else the plan's. */
  nameOf(leaf: Leaf): string;
  decisions(): readonly Decision[];
}

/** Where operators are, as a result gives it. */
export interface Located {
  readonly lines: readonly number[];
  /** See `idOf`. */
  readonly operators: readonly number[];
}

export function located(view: PlanView, nodes: readonly PlanNode[]): Located {
  return { lines: nodes.map(({ line }) => line), operators: nodes.map(view.idOf) };
}
