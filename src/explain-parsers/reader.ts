import type { Conditions, Facts } from '../plan/facts.js';
import type { DialectName, FormTraits, Plan, PlanNode } from '../plan/types.js';
import type { Boundaries } from './boundaries.js';
import type { PlanText } from './plan-text.js';

/** All that is known of one output form. */
export interface PlanReader extends FormTraits {
  /** How to find such a plan among other text. */
  readonly boundaries: readonly Boundaries[];
  /** Decides from the first few operator lines, so that choosing a reader costs next to nothing. */
  recognises(text: PlanText): boolean;
  /** For a form whose traits depend on the engine that prints it. */
  traitsOn?(dialect: DialectName): FormTraits;
  read(text: PlanText): ParsedPlan;
  facts(node: PlanNode, dialect: DialectName): Facts;
  conditions(node: PlanNode, dialect: DialectName): Conditions;
}

export interface ParsedPlan extends Omit<Plan, 'dialect' | 'form'> {
  /** The engines that can have printed this text, likeliest first. */
  readonly printedBy: readonly [DialectName, ...DialectName[]];
}
