import type { DemandOf } from '../../hints/demands.js';
import { type HintKind, unknown } from '../outcome.js';

// Demands that leave no mark in a plan.

export const invisible: HintKind<DemandOf<'invisible'>> = {
  decides: [],
  judge: ({ what }) => unknown('not-in-plans', `no plan shows ${what}`),
};

export const rule: HintKind<DemandOf<'rule'>> = {
  decides: [],
  judge: () =>
    unknown('not-in-plans', 'only the Hint log shows whether a rule was applied, and the plan comes without one'),
};
