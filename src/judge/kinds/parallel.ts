import type { DemandOf } from '../../hints/demands.js';
import { gatherOf } from '../../plan/decide.js';
import { counted } from '../../words.js';
import { fails, type HintKind, holds, likely, unknown } from '../outcome.js';
import { onScans } from '../scans.js';
import { workersOnSegments } from './segment-workers.js';

export const parallel: HintKind<DemandOf<'parallel'>> = {
  decides: ['parallel'],
  judge: (demand, context) =>
    onScans(demand, context, ({ scan, leaf, viaParent }) => {
      const { relation, workers, hard } = demand;
      // Under a Parallel Append, each worker may take a whole partition.
      const isShared = scan.parallel || (viaParent && leaf.node.operator === 'Parallel Append');
      if (isShared && context.dialect.countsRowsPerSegment) return workersOnSegments(demand, { scan, leaf }, context);
      const gather = isShared ? gatherOf(leaf) : undefined;
      const planned = gather ? context.view.facts(gather).workersPlanned : 0;
      const nodes = gather ? [scan, gather] : [scan];
      if (planned === undefined) {
        return unknown('not-in-this-form', 'the plan does not say how many workers it plans', nodes);
      }
      const shows = planned === 0 ? 'no workers' : counted(planned, 'worker');
      if (planned === workers) return holds(shows, nodes);
      const scanned = `${relation} is scanned with ${shows}`;
      if (!hard && planned < workers) {
        const remedy = { how: 'replace', demand: { ...demand, hard: true } } as const;
        return fails('other-parallelism', `${scanned}: without "hard" the number is only a limit`, {
          shows,
          nodes,
          remedy,
        });
      }
      const reason =
        planned === 0
          ? 'this scan, or something in the query, cannot run in parallel'
          : 'it shares its Gather with other scans';
      return likely(fails('other-parallelism', `${scanned}: ${reason}`, { shows, nodes }));
    }),
};
