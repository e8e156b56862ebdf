import type { DemandOf, ViewName } from '../../hints/demands.js';
import type { ScanNode } from '../../plan/types.js';
import { listed } from '../../words.js';
import { fails, type HintKind, holds, type JudgeContext, type Outcome, printsDetails, unknown } from '../outcome.js';

export const materializedView: HintKind<DemandOf<'materialized-view'>> = {
  decides: ['scan'],
  judge({ views, negated }, context) {
    const nodes = scansOf(views, context.view);
    if (nodes.length === 0) return withoutScan(views, negated, context);
    const shows = `a scan of ${listed(nodes.map(({ rollup, table }) => rollup ?? table ?? ''))}`;
    if (negated) return fails('rewrite-not-applied', `the plan still has ${shows}`, { shows, nodes });
    const unread = views.filter((view) => !nodes.some((node) => reads(node, view))).map(({ name }) => name);
    return unread.length === 0
      ? holds(shows, nodes)
      : unknown('partly-applied', `the plan has ${shows}, and none of ${listed(unread, 'or')}`, nodes);
  },
};

/** A name that no plan prints may be misspelt, or be hidden by this form. */
function withoutScan(views: readonly ViewName[], negated: boolean, context: JudgeContext): Outcome {
  const { unhinted } = context;
  const names = views.map(({ name }) => name);
  const wanted = listed(names, 'or') || 'a materialized view';
  const shows = `no scan of ${wanted}`;
  const seenBefore = unhinted !== undefined && scansOf(views, unhinted).length > 0;
  if (negated) return seenBefore ? holds(shows, []) : unknown('not-in-plans', `neither plan reads ${wanted}`);
  return printsDetails(context) || seenBefore
    ? fails('rewrite-not-applied', `the plan does not read ${wanted}`, { shows })
    : unknown('not-in-this-form', 'this form of EXPLAIN does not show which rollup a scan reads');
}

/** No name stands for any view. */
function scansOf(views: readonly ViewName[], { skeleton }: JudgeContext['view']): ScanNode[] {
  const isMeant = (node: ScanNode): boolean =>
    views.length === 0 ? node.rewritten === true || node.rollup !== undefined : views.some((view) => reads(node, view));
  return skeleton.leaves.flatMap(({ scans }) => scans.filter(isMeant));
}

/** Rollups of different tables can share a name. */
function reads({ table, rollup }: ScanNode, { name, owner }: ViewName): boolean {
  if (rollup === undefined) return table?.toLowerCase() === name;
  return rollup.toLowerCase() === name && (owner === undefined || owner === table?.toLowerCase());
}
