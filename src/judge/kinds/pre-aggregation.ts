import type { DemandOf } from '../../hints/demands.js';
import type { ScanNode } from '../../plan/types.js';
import { fails, type HintKind, holds, unknown } from '../outcome.js';

const STATUS = /\b(?:PREAGGREGATION: |preAgg=)(?<status>ON|OFF)\b/;

function statusOf({ head, details }: ScanNode): string | undefined {
  return STATUS.exec([head, ...details].join('\n'))?.groups?.status;
}

export const preAggregation: HintKind<DemandOf<'pre-aggregation'>> = {
  decides: [],
  judge(_, { view }) {
    const scans = view.skeleton.leaves.flatMap((leaf) => leaf.scans).filter(statusOf);
    if (scans.length === 0) return unknown('not-in-this-form', 'this form of EXPLAIN does not show pre-aggregation');
    const off = scans.filter((scan) => statusOf(scan) === 'OFF');
    if (off.length === 0) return holds('pre-aggregation on', scans);
    const message = `pre-aggregation is still off for ${off[0]?.table}`;
    return fails('rewrite-not-applied', message, { shows: 'pre-aggregation off', nodes: off });
  },
};
