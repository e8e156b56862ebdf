import type { DemandOf } from '../../hints/demands.js';
import type { ScanNode } from '../../plan/types.js';
import { nodesOf } from '../../plan/walk.js';
import { listed } from '../../words.js';
import { fails, type HintKind, holds, type Scene, unknown } from '../outcome.js';

export const invisible: HintKind<DemandOf<'invisible'>> = {
  decides: [],
  judge: ({ what }) => unknown('not-in-plans', `no plan shows ${what}`),
};

export const rule: HintKind<DemandOf<'rule'>> = {
  decides: [],
  judge: () =>
    unknown('not-in-plans', 'only the Hint log shows whether a rule was applied, and the plan comes without one'),
};

export const materializedView: HintKind<DemandOf<'materialized-view'>> = {
  decides: ['scan'],
  judge({ views, negated }, scene) {
    const nodes = scansOf(views, scene.view);
    const names = listed(views, 'or') || 'a materialized view';
    if (nodes.length > 0) {
      const shows = `a scan of ${listed(nodes.map(({ rollup, table }) => rollup ?? table ?? ''))}`;
      return negated
        ? fails('rewrite-not-applied', `the plan still has ${shows}`, { shows, nodes })
        : holds(shows, nodes);
    }
    const seenBefore = scene.baseline !== undefined && scansOf(views, scene.baseline).length > 0;
    // A name that no plan prints may be misspelt, or be hidden by this form.
    if (negated)
      return seenBefore ? holds(`no scan of ${names}`, []) : unknown('not-in-plans', `neither plan reads ${names}`);
    if (scene.view.plan.form !== 'fragments' && !seenBefore)
      return unknown('not-in-this-form', 'this form of EXPLAIN does not show which rollup a scan reads');
    return fails('rewrite-not-applied', `the plan does not read ${names}`, { shows: `no scan of ${names}` });
  },
};

function scansOf(views: readonly string[], { skeleton }: Scene['view']): ScanNode[] {
  const isMeant = ({ table, rollup, rewritten }: ScanNode): boolean =>
    views.length === 0
      ? rewritten === true || rollup !== undefined
      : views.includes((rollup ?? table ?? '').toLowerCase());
  return skeleton.leaves.flatMap(({ scans }) => scans.filter(isMeant));
}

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
