import type { Plan } from '../../plan/types.js';

/** A plan's tree before its operators are known. The text and the structured forms both come to this. */
export interface PlanOutline {
  readonly roots: readonly [Branch, ...Branch[]];
  readonly notes: Plan['notes'];
  readonly incomplete: Plan['incomplete'];
}

export interface Branch {
  readonly line: number;
  /** As the text form prints it, without indentation and arrow. */
  readonly head: string;
  details: string[];
  children: Branch[];
  /** Not an operator but the title of its subtree: `SubPlan 1`, `CTE recent`. */
  readonly isLabel: boolean;
}

const LABEL = /^(?:(?:Init|Sub)Plan(?: |$)|CTE (?!Scan\b))/;

export function isLabel(text: string): boolean {
  return LABEL.test(text);
}
