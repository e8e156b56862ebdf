import type { DemandOf } from '../../hints/demands.js';
import { nodesOf } from '../../plan/walk.js';
import { fails, type HintKind, holds, printsDetails, unknown } from '../outcome.js';

export const window: HintKind<DemandOf<'window'>> = {
  decides: [],
  judge({ mark, negated }, context) {
    const windows = nodesOf(context.view.plan.root).filter(({ kind }) => kind === 'window');
    if (windows.length === 0 || !printsDetails(context)) {
      return unknown('not-in-this-form', 'the plan does not show how its windows are partitioned');
    }
    const wanted = `window ${negated ? 'without' : 'with'} ${mark}`;
    const fitting = windows.filter(({ details }) => details.some((line) => line.includes(mark)) !== negated);
    if (fitting.length === windows.length) return holds(`a ${wanted}`, fitting);
    if (fitting.length > 0) {
      return unknown('ambiguous-binding', 'the plan does not show which of its windows is the hinted one', fitting);
    }
    return fails('rewrite-not-applied', `the plan has no ${wanted}`, {
      shows: 'another kind of window',
      nodes: windows,
    });
  },
};
