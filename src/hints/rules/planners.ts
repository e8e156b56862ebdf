import type { CauseCode } from '../causes.js';
import type { Demand } from '../demands.js';
import { type Force, type Hint, ignored } from '../hint.js';
import type { Fix } from '../types.js';
import { eachHint, type Rule, type RuleContext } from './rule.js';

/** `likely` rests on a default that the user may have changed. Undefined where the input leaves it open. */
export type Likelihood = boolean | 'likely' | undefined;

/** A planner, or a version or mode of one, that passes over some hints. */
export interface BlindSpot {
  /** Whether it plans the statement or, as a function, the part that the hint is about. */
  readonly plans: Likelihood | ((hint: Hint, context: RuleContext) => Likelihood);
  /** The hints that it passes over; all of them where this is absent. */
  readonly skips?: (demand: Demand) => boolean;
  /** `optimizer-ignores` unless given. */
  readonly code?: CauseCode;
  /** Names the planner, so that it is true whoever made the plan: "the old planner reads no LEADING". */
  readonly message: string;
  /** What would settle which planner it is, or bring the other one. */
  readonly next?: string;
  fix?(hint: Hint): Fix | undefined;
}

/** The first ground of every pass: the planner that made the plan reads the hint. */
export function plannerReads(blindSpots: readonly BlindSpot[]): Rule {
  return (hints, context) => blindSpots.flatMap((blindSpot) => [...unreadBy(blindSpot)(hints, context)]);
}

function unreadBy({ plans, skips = () => true, code = 'optimizer-ignores', message, next, fix }: BlindSpot): Rule {
  return eachHint((hint, context) => {
    if (!hint.demand || !skips(hint.demand)) return undefined;
    const force = forceOf(typeof plans === 'function' ? plans(hint, context) : plans);
    return force && ignored(code, message, { force, next, fix: fix?.(hint) });
  });
}

function forceOf(plans: Likelihood): Force | undefined {
  if (plans === undefined) return 'possible';
  if (plans === 'likely') return plans;
  return plans ? 'certain' : undefined;
}
