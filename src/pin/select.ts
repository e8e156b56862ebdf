import { groupBy } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import { kindOf } from '../judge/kinds/index.js';
import type { Outcome } from '../judge/outcome.js';
import type { BoundPlan } from '../load/bound-plan.js';
import { type PinRequest, requestsFor } from './requests.js';
import { acceptedHints, type WrittenHint, writeHint } from './writing.js';

/** A hint that the engine reads and that the plan bears out. */
export interface PinnedHint {
  readonly hint: WrittenHint;
  readonly outcome: Outcome;
  /** What the plan to get away from has of it. */
  readonly against?: Outcome;
}

interface CandidateHint extends Pick<PinRequest, 'onlyAgainst'> {
  readonly hint: WrittenHint;
}

/** The hints that ask for a plan, each checked by the rules and judged on that plan as `verify` would. */
export function hintsFor(view: BoundPlan, dialect: Dialect, from?: BoundPlan): PinnedHint[] {
  const judge = (on: BoundPlan, { demand, block }: WrittenHint): Outcome =>
    kindOf(demand).judge(demand, { view: on, dialect, statement: on.statement, block, demands: [] });

  function firstThatHolds(options: readonly CandidateHint[]): PinnedHint[] {
    for (const { hint, onlyAgainst } of options) {
      const outcome = judge(view, hint);
      if (outcome.status !== 'holds') continue;
      const against = from && judge(from, hint);
      return onlyAgainst && against?.status !== 'fails' ? [] : [{ hint, outcome, against }];
    }
    return [];
  }

  const candidates = requestsFor(view, dialect).flatMap(({ demand, block, onlyAgainst }) => {
    const hint = onlyAgainst && !from ? undefined : writeHint(demand, block, dialect);
    return hint ? [{ hint, onlyAgainst }] : [];
  });
  const holding = choicesAmong(candidates).flatMap(firstThatHolds);
  const hints = holding.map(({ hint }) => hint);
  const accepted = new Set(acceptedHints(hints, view, dialect));
  return holding.filter(({ hint }) => accepted.has(hint));
}

/** A written join has several words to choose from. A name that occurs twice asks twice for the same. */
function choicesAmong(candidates: readonly CandidateHint[]): CandidateHint[][] {
  const joinOf = ({ hint: { demand } }: CandidateHint) => (demand.kind === 'written-join' ? demand.join : undefined);
  const choices = groupBy(candidates, (one) => joinOf(one) ?? `${one.hint.block?.start} ${one.hint.text}`);
  return Array.from(choices.values(), (options) => (joinOf(options[0]) ? options : [options[0]]));
}
