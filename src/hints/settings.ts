import type { PlanNode } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';
import type { Statement } from '../sql/types.js';

export function isOn(value: string | undefined): boolean {
  return /^(?:on|t|tr|tru|true|y|ye|yes|1)$/i.test(value ?? '');
}

export function isOff(value: string | undefined): boolean {
  return /^(?:of|off|f|fa|fal|fals|false|n|no|0)$/i.test(value ?? '');
}

/** A setting whose value shows in a plan, as the absence of some operators. */
export interface SettingMark {
  readonly name: string;
  readonly when: (value: string) => boolean;
  /** What it rules out, with its article: `a seq scan`. */
  readonly rulesOut: string;
  readonly offends: (node: PlanNode, view: PlanView) => boolean;
  /** The mark says nothing about a plan for which this is false. */
  readonly appliesTo?: (view: PlanView) => boolean;
  /** How many offenders the statement may have whatever the setting. */
  readonly allowance?: (statement: Statement) => number;
}

export type SettingType = 'boolean' | 'number' | 'memory';
