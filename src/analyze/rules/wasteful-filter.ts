import { sum } from '../../collections.js';
import { count } from '../../words.js';
import { fittingIndex } from '../indexes.js';
import { type FindingRule, severityOf } from '../rule.js';
import { rowsRead } from '../sizes.js';

const thresholds = { discardedRows: 10_000, discardedPercent: 99 };

export const wastefulFilter: FindingRule = {
  summary: 'A filter discards nearly all the rows that a scan reads.',
  thresholds,
  check: ({ view, nameOf, ownMs, contextOf }) =>
    view.skeleton.leaves.flatMap((leaf) => {
      const read = rowsRead(leaf.scans, view);
      const kept = sum(leaf.scans.map(view.facts).map(({ actualRows = 0, loops = 1 }) => actualRows * loops)) ?? 0;
      const discarded = read - kept;
      if (discarded < thresholds.discardedRows || discarded * 100 < read * thresholds.discardedPercent) return [];
      const isSequential = leaf.scans.every(({ method }) => method === 'seq');
      const index = isSequential ? fittingIndex(leaf, view) : undefined;
      return {
        severity: severityOf(discarded, thresholds.discardedRows),
        nodes: [leaf.node],
        ms: ownMs(leaf.scans),
        rows: discarded,
        message: `The scan of ${nameOf(leaf)} reads ${count(read)} rows, and its filter keeps ${count(kept)}.`,
        advice: adviceOn(isSequential, index),
        // Asked for an index that does not fit, the planner would read all of another one.
        ...(index && !contextOf(leaf.node).repeated && { wishes: [{ kind: 'use-index', leaf, index }] }),
      };
    }),
};

function adviceOn(isSequential: boolean, index: string | undefined): string {
  if (index) return `The index ${index} fits the filter. Refresh the statistics, or ask for it.`;
  return isSequential
    ? "Index the filter's columns, and keep functions and casts off them in the condition."
    : "The index does not cover the filter: add the filter's columns to it.";
}
