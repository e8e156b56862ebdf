import { present } from '../../collections.js';
import type { Facts } from '../../plan/facts.js';
import type { PlanNode } from '../../plan/types.js';
import { detailMatch } from '../detail-lines.js';
import { numberIn } from '../mpp-values.js';

const ESTIMATES = /^Estimates: [[{]row: (?<rows>[^,]+), cpu: (?<cpu>[^,]+), .*cost: (?<cost>.+)/;

/** StarRocks prints `?` for the work of an operator when it has statistics for none of its columns. */
export function estimatesOf(node: PlanNode): Facts {
  const { rows, cpu, cost } = detailMatch(node, ESTIMATES) ?? {};
  return present({
    estimatedRows: numberIn(rows),
    cost: numberIn(cost),
    unknownStatistics: node.kind === 'scan' && cpu === '?' && rows !== '?' ? true : undefined,
  });
}
