import type { Engines } from '../../plan/types.js';
import type { PlanText } from '../plan-text.js';

/** Marks at the start of a line's text, where no literal from the query can stand. */
const DORIS = /^[ |-]*(?:\d+:V[A-Z]|VRESULT SINK|HAS_COLO_PLAN_NODE|PipelineDistributedPlan|join op: [A-Z ]*JOIN\()/;
const STARROCKS =
  /^[ |-]*(?:(?:PLAN )?NOT AVAILABLE|EXECUTE IN FE|WORK ON CBO|PLAN FRAGMENT \d+\(F|\d+:(?:Project|NESTLOOP|Decode|HdfsScanNode)|(?:OUTPUT EXPRS:|equal join conjunct: )\d+: )/;
/** StarRocks began as a fork of Doris, and its first planner printed what Doris's did. */
const FIRST_PLANNER = /^[ |]*(?:tuple ids:|(?:OUTPUT EXPRS|equal join conjunct|PARTITION):[^`']*`)/;
const TABLET_RATIO = /^[ |]*tabletRatio=/;

export function enginesOf({ lines }: PlanText): Engines {
  for (const line of lines) {
    if (DORIS.test(line)) return ['doris'];
    if (STARROCKS.test(line)) return ['starrocks'];
  }
  if (lines.some((line) => FIRST_PLANNER.test(line))) return ['doris', 'starrocks'];
  return lines.some((line) => TABLET_RATIO.test(line)) ? ['starrocks'] : ['starrocks', 'doris'];
}

const PLANNER_NAME = /(?:^\s*Planner: |String ?\()(?<name>Old|Nereids)/;
/** Nereids writes a column as `id[#2]`. */
const OLD_JOIN_KEY = /^[ |]*equal join conjunct: \(?`/;

/** The line that shows a Doris plan to be the old planner's. A heading that names the planner settles it. */
export function oldPlannerLine({ lines, numbers, heading }: PlanText): number | undefined {
  const named = [heading, { text: lines[0] ?? '', line: numbers[0] }].find((one) => PLANNER_NAME.test(one?.text ?? ''));
  if (named) return PLANNER_NAME.exec(named.text)?.groups?.name === 'Old' ? named.line : undefined;
  return numbers[lines.findIndex((line) => OLD_JOIN_KEY.test(line))];
}
