import type { CauseCode } from '../hints/causes.js';
import type { PlanNode } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';
import { inputsOf, nodesOf } from '../plan/walk.js';
import { type Outcome, unknown } from './outcome.js';

/** Failures that rest on the plan lacking a join or a scan. */
const OF_ABSENCE: readonly CauseCode[] = ['join-not-formed', 'other-order', 'name-out-of-scope', 'relation-removed'];

/** An operator that no table lists may be the very scan or join that the plan seems to lack. */
export function despiteUnknownOperators(outcome: Outcome, { plan }: PlanView): Outcome {
  const restsOnAbsence = outcome.status === 'holds' ? outcome.byAbsence : OF_ABSENCE.includes(outcome.cause.code);
  const suspect = restsOnAbsence ? nodesOf(plan.root).find(mayScanOrJoin) : undefined;
  return suspect ? unknownOperator(suspect) : outcome;
}

export function unknownOperator(suspect: PlanNode): Outcome {
  const message = `hintcheck does not know the operator ${suspect.operator}, which may be what the hint is about`;
  return unknown('unknown-operator', message, [suspect]);
}

function mayScanOrJoin(node: PlanNode): boolean {
  return node.kind === 'unknown' && (inputsOf(node).length !== 1 || /scan/i.test(node.operator));
}
