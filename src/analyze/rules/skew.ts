import type { Facts } from '../../plan/facts.js';
import type { Part } from '../../plan/skeleton.js';
import type { PlanNode } from '../../plan/types.js';
import { count, times } from '../../words.js';
import { isBroadcast } from '../operators.js';
import { type FindingRule, severityOf, whereItStarts } from '../rule.js';
import { localReaders, type Survey } from '../survey.js';

const thresholds = { busiestRows: 100_000, timesTheAverage: 2 };

export const skew: FindingRule = {
  summary: 'One worker, shard or segment handles far more rows than the average.',
  thresholds,
  check: (survey) =>
    whereItStarts(survey.parts, (part) => {
      const node = survey.operatorsOf(part).findLast((operator) => isSkewed(spreadOf(operator, part, survey)));
      const spread = node && spreadOf(node, part, survey);
      if (!node || !spread) return undefined;
      const { max, average } = spread;
      const slowed = [node, ...localReaders(node, part)];
      const ms = survey.ownMs(slowed);
      return {
        severity: severityOf(max, thresholds.busiestRows),
        nodes: [node],
        ms: ms && ms * (1 - average / max),
        rows: max,
        explains: slowed,
        message: `${node.operator} of ${survey.nameOf(part)} has ${count(max)} rows on its busiest worker, ${times(max / Math.max(1, average))} the average of ${count(average)}.`,
        advice:
          node.kind === 'scan'
            ? 'Distribute the table on a key whose values are spread evenly.'
            : 'Look for a frequent value or many NULLs in the key, and filter those rows out or handle them apart.',
      };
    }),
};

/** Greenplum prints only the busiest segment, so the average comes from the total that the operators around it show. */
function spreadOf(node: PlanNode, part: Part, { view, dialect, rowsAt, contextOf }: Survey): Facts['rowSpread'] {
  const { rowSpread, actualRows: max } = view.facts(node);
  const below = part.above.includes(node) ? part.above.slice(part.above.indexOf(node)) : [];
  const isCopied = below.some(isBroadcast);
  if (rowSpread || !dialect.countsRowsPerSegment || max === undefined || isCopied) return rowSpread;
  const total = rowsAt(node, part);
  return total === undefined || total < max ? undefined : { max, average: total / contextOf(node).segments };
}

function isSkewed(spread: Facts['rowSpread']): boolean {
  return !!spread && spread.max >= Math.max(thresholds.busiestRows, spread.average * thresholds.timesTheAverage);
}
