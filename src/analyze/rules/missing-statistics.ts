import { groupBy } from '../../collections.js';
import { counted } from '../../words.js';
import type { Rule } from '../rule.js';

export const missingStatistics: Rule = {
  summary: 'The optimizer has no statistics for a table.',
  thresholds: {},
  check: ({ view, dialect }) => {
    const blind = view.skeleton.leaves.flatMap((leaf) =>
      leaf.scans
        .filter((scan) => view.facts(scan).unknownStatistics)
        .map((scan) => ({ scan, table: (leaf.scans.length === 1 && scan.table) || view.nameOf(leaf) })),
    );
    return Array.from(
      groupBy(blind, ({ table }) => table),
      ([table, [{ scan }, ...others]]) => {
        const { estimatedRows } = view.facts(scan);
        const estimate =
          estimatedRows === undefined ? '' : `: its estimate of ${counted(estimatedRows, 'row')} is the default`;
        return {
          // Without a join there is little to get wrong.
          severity: view.skeleton.joins.length > 0 ? 'medium' : 'low',
          lines: [scan.line, ...others.map((other) => other.scan.line)],
          message: `${table} seems to have no statistics${estimate}.`,
          advice: `Run ${dialect.collectsStatistics} ${table}, and explain the query again before adding any hint.`,
        };
      },
    );
  },
};
