import { unique } from '../../collections.js';
import { leavesUnder } from '../../plan/skeleton.js';
import { nodesOf } from '../../plan/walk.js';
import { count } from '../../words.js';
import { type FindingRule, severityOf } from '../rule.js';
import { rowsRead } from '../sizes.js';

const thresholds = { rowsRead: 100_000, ms: 10, runs: 10 };

export const repeatedSubplan: FindingRule = {
  summary: 'A subquery runs again for each row of the query around it.',
  thresholds,
  check: ({ view, nameOf, subtreeMs, contextOf }) =>
    view.skeleton.trees.flatMap(({ top, root }) => {
      const [first] = top.children;
      if (top.kind !== 'subplan' || !first) return [];
      const { loops = 0 } = view.facts(first);
      if (loops / contextOf(first).processes < thresholds.runs) return [];
      const scans = leavesUnder(view.skeleton, root).flatMap((leaf) => leaf.scans);
      const rows = rowsRead(unique([first, ...scans]), view);
      const ms = subtreeMs(top);
      if (rows < thresholds.rowsRead && (ms ?? 0) < thresholds.ms) return [];
      const unindexed = scans.find(
        (scan) => scan.method === 'seq' && view.facts(scan).loops === loops && view.conditions(scan).filters.length > 0,
      );
      const rewrite = 'rewrite it as a join, with EXISTS in place of IN and NOT EXISTS in place of NOT IN';
      return {
        severity: severityOf(rows, thresholds.rowsRead),
        nodes: [top, ...(unindexed ? [unindexed] : [])],
        ms,
        rows,
        explains: nodesOf(top),
        message: `The subplan on ${nameOf(root)} ran ${count(loops)} times${unindexed ? `, and read all of ${unindexed.table} each time` : ''}.`,
        advice: unindexed
          ? `Index the columns of ${unindexed.table} by which the subquery finds its rows, or rewrite it as a join.`
          : `Compute the subquery once: ${rewrite}.`,
      };
    }),
};
