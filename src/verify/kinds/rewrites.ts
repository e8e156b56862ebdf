import type { DemandOf } from '../../hints/demands.js';
import { nodesOf } from '../../plan/walk.js';
import { fails, type HintKind, holds, unknown } from '../outcome.js';

export const invisible: HintKind<DemandOf<'invisible'>> = {
  decides: [],
  judge: ({ what }) => unknown('not-in-plans', `no plan shows ${what}`),
};

export const rule: HintKind<DemandOf<'rule'>> = {
  decides: [],
  judge: () =>
    unknown('not-in-plans', 'only the Hint log shows whether a rule was applied, and the plan comes without one'),
};

export const window: HintKind<DemandOf<'window'>> = {
  decides: [],
  judge({ mark, negated }, { view }) {
    const windows =
      view.plan.form === 'fragments' ? nodesOf(view.plan.root).filter(({ kind }) => kind === 'window') : [];
    const fitting = windows.filter(({ details }) => details.some((line) => line.includes(mark)) !== negated);
    const shows = `a window ${negated ? 'without' : 'with'} ${mark}`;
    if (windows.length === 0)
      return unknown('not-in-this-form', 'the plan does not show how its windows are partitioned');
    if (fitting.length === 0)
      return fails('rewrite-not-applied', `the plan has no ${shows.slice(2)}`, {
        shows: 'another kind of window',
        nodes: windows,
      });
    return fitting.length === windows.length
      ? holds(shows, fitting)
      : unknown('ambiguous-binding', 'the plan does not show which of its windows is the hinted one', fitting);
  },
};
