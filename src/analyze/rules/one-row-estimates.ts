import { unique } from '../../collections.js';
import type { Leaf } from '../../plan/skeleton.js';
import { listed } from '../../words.js';
import type { FindingRule } from '../rule.js';
import { rowsRead } from '../sizes.js';
import type { Survey } from '../survey.js';

const thresholds = { tables: 2, actualRows: 100 };

export const oneRowEstimates: FindingRule = {
  summary: 'Most tables of the query are estimated at one row, as they are when statistics are missing or stale.',
  thresholds,
  check: (survey) => {
    const { view, dialect } = survey;
    const all = view.skeleton.leaves.filter(({ scans }) => scans.length > 0);
    const blind = all.filter((leaf) => seemsEmpty(leaf, survey));
    const tables = unique(
      blind.map((leaf) => (leaf.partitioned ? undefined : leaf.scans[0]?.table) ?? view.nameOf(leaf)),
    );
    if (tables.length < thresholds.tables || blind.length * 2 <= all.length) return [];
    const isMeasured = blind.some(({ node }) => view.facts(node).actualRows !== undefined);
    // Every choice above the scans rests on these estimates.
    const misled = survey.parts.flatMap((part) => (part.kind === 'leaf' ? part.above : survey.operatorsOf(part)));
    const reread = all.filter(({ node }) => survey.contextOf(node).repeated).flatMap(({ scans }) => scans);
    return [
      {
        severity: view.skeleton.joins.length > 0 ? 'medium' : 'low',
        nodes: blind.map(({ node }) => node),
        ms: survey.ownMs([...misled, ...reread]),
        rows: rowsRead([...misled, ...reread], view),
        message: `${listed(tables)} are each estimated at one row${isMeasured ? ', and returned far more: their statistics are missing, or older than these rows' : ' without any filter: unless they are empty, they have no statistics'}.`,
        advice: `Run ${dialect.collectsStatistics} on these tables, and explain the query again before adding any hint.`,
      },
    ];
  },
};

function seemsEmpty({ node, scans }: Leaf, { view }: Survey): boolean {
  if (!scans.every((scan) => view.facts(scan).estimatedRows === 1)) return false;
  const { actualRows } = view.facts(node);
  if (actualRows !== undefined) return actualRows >= thresholds.actualRows * scans.length;
  return scans.every((scan) => scan.method === 'seq' && view.conditions(scan).filters.length === 0);
}
