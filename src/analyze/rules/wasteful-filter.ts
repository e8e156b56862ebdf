import { sum } from '../../collections.js';
import { count } from '../../words.js';
import { type FindingRule, severityOf } from '../rule.js';

const thresholds = { discardedRows: 10_000, discardedPercent: 99 };

export const wastefulFilter: FindingRule = {
  summary: 'A filter discards nearly all the rows that a scan reads.',
  thresholds,
  check: ({ view, nameOf }) =>
    view.skeleton.leaves.flatMap((leaf) => {
      const total = (fact: 'actualRows' | 'rowsRemovedByFilter'): number =>
        sum(leaf.scans.map(view.facts).map((facts) => (facts[fact] ?? 0) * (facts.loops ?? 1))) ?? 0;
      const [kept, discarded] = [total('actualRows'), total('rowsRemovedByFilter')];
      const read = kept + discarded;
      if (discarded < thresholds.discardedRows || discarded * 100 < read * thresholds.discardedPercent) return [];
      const isSequential = leaf.scans.every(({ method }) => method === 'seq');
      return {
        severity: severityOf(discarded, thresholds.discardedRows),
        lines: [leaf.node.line],
        rows: discarded,
        message: `The scan of ${nameOf(leaf)} reads ${count(read)} rows, and its filter keeps ${count(kept)}.`,
        advice: isSequential
          ? "Index the filter's columns. If such an index exists, ask for it."
          : "The index does not cover the filter: add the filter's columns to it.",
        ...(isSequential && { wish: { kind: 'scan', leaf, method: 'index' } }),
      };
    }),
};
