import type { JoinMethod, PlanNode, ScanMethod } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';
import type { Statement } from '../sql/types.js';
import type { Demand } from './demands.js';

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
  /** The methods that the setting switches off, where it is such a switch. */
  readonly methods?: readonly (ScanMethod | JoinMethod)[];
  /** The mark says nothing about a plan for which this is false. */
  readonly appliesTo?: (view: PlanView) => boolean;
  /** Why it would prove nothing that the plan has no offender. */
  readonly doubt?: (view: PlanView, statement: Statement | undefined) => string | undefined;
  /** How many offenders the statement may have whatever the setting. */
  readonly allowance?: (statement: Statement) => number;
}

/** A `boolean` is PostgreSQL's, and a `switch` the stricter one of Doris and StarRocks. `other` takes any value. */
export type SettingType = 'boolean' | 'switch' | 'integer' | 'number' | 'memory' | 'other';

/** All the session variables of an engine, in any version. */
export interface Variables {
  readonly engine: string;
  types(): ReadonlyMap<string, SettingType>;
}

/** The name of a switch that is off for the method that the demand asks for. */
export function switchAgainst(
  demand: Demand | undefined,
  marks: readonly SettingMark[],
  settings: ReadonlyMap<string, string>,
): string | undefined {
  if ((demand?.kind !== 'scan' && demand?.kind !== 'join-method') || demand.negated) return undefined;
  return marks.find(({ name, methods }) => methods?.includes(demand.method) && isOff(settings.get(name)))?.name;
}
