import type { Dialect } from '../dialects/index.js';
import type { BoundPlan } from '../load/bound-plan.js';
import { sidesOf } from '../sql/structure.js';
import { inferAdvice } from './advice.js';
import { hintsFor, type PinnedHint } from './select.js';
import { printDemand } from './writing.js';

/** Hints that would account for the differences. The method of a join that only one plan has is no difference. */
export function inferHints(before: BoundPlan, after: BoundPlan, dialect: Dialect): string[] {
  const advice = inferAdvice(before, after, dialect);
  if (advice) return advice;
  const differs = ({ against, hint }: PinnedHint): boolean =>
    against?.status === 'fails' && (against.cause.code !== 'join-not-formed' || hint.demand.kind === 'written-join');
  return hintsFor(after, dialect, before)
    .filter(differs)
    .map((pinned) => textOf(pinned, dialect));
}

/** A bracket means nothing without its join, so it is shown with the right side. */
export function textOf({ hint: { demand, text } }: PinnedHint, dialect: Dialect): string {
  if (demand.kind !== 'written-join' || !demand.join) return text;
  const right = sidesOf(demand.join)[1].map(({ name }) => name);
  return (right.every(Boolean) ? printDemand({ ...demand, right }, dialect) : undefined) ?? text;
}
