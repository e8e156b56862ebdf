import type { PlanView } from '../plan/view.js';
import type { Outcome } from './outcome.js';

/** A hint works by disabling the alternatives, so a mark on the operator that defies it shows that it was read. */
export function withDisabledMark(outcome: Outcome, view: PlanView): Outcome {
  const [first] = outcome.nodes;
  if (outcome.status !== 'fails' || !(first && view.facts(first).disabled)) return outcome;
  const mark = view.facts(first).penalised
    ? 'this operator carries the penalty of 1e10, so the planner found no other way, or none that costs less than that'
    : 'the plan marks this operator as disabled, so the planner had no other way';
  const message = `${outcome.cause.message}; ${mark}`;
  return { ...outcome, cause: { ...outcome.cause, message } };
}
