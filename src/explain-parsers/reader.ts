import type { PlanText } from '../input/types.js';
import type { Conditions, DialectName, Facts, Plan, PlanNode } from '../plan/types.js';

/** Reads one output form. */
export interface PlanReader {
  /** Decides from the first few operator lines, so that choosing a reader costs next to nothing. */
  recognises(text: PlanText): boolean;
  read(text: PlanText): ParsedPlan;
  facts(node: PlanNode, dialect: DialectName): Facts;
  conditions(node: PlanNode, dialect: DialectName): Conditions;
}

export interface ParsedPlan extends Omit<Plan, 'dialect' | 'form'> {
  /** The engines that can have printed this text, likeliest first. */
  readonly printedBy: readonly [DialectName, ...DialectName[]];
}
