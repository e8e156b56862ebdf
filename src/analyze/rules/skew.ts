import type { Facts } from '../../plan/types.js';
import { count, times } from '../../words.js';
import { type FindingRule, severityOf, whereItStarts } from '../rule.js';

const thresholds = { busiestRows: 100_000, timesTheAverage: 2 };

export const skew: FindingRule = {
  summary: 'One worker, shard or segment handles far more rows than the average.',
  thresholds,
  check: ({ parts, view, operatorsOf, nameOf }) =>
    whereItStarts(parts, (part) => {
      const node = operatorsOf(part).findLast((operator) => isSkewed(view.facts(operator).rowSpread));
      const spread = node && view.facts(node).rowSpread;
      if (!node || !spread) return undefined;
      const { max, average } = spread;
      return {
        severity: severityOf(max, thresholds.busiestRows),
        lines: [node.line],
        rows: max,
        message: `${node.operator} of ${nameOf(part)} has ${count(max)} rows on its busiest worker, ${times(max / Math.max(1, average))} the average of ${count(average)}.`,
        advice:
          node.kind === 'scan'
            ? 'Distribute the table on a key whose values are spread evenly.'
            : 'Look for a frequent value or many NULLs in the key, and filter those rows out or handle them apart.',
      };
    }),
};

function isSkewed(spread: Facts['rowSpread']): boolean {
  return !!spread && spread.max >= Math.max(thresholds.busiestRows, spread.average * thresholds.timesTheAverage);
}
