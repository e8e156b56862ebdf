import type { FindingRule } from '../rule.js';

const thresholds = { rows: 100_000 };

export const notColocated: FindingRule = {
  summary: 'A join moves data, and the plan says what kept it from being colocated.',
  thresholds,
  check: ({ view, inputRowsOf, nameOf }) =>
    view.skeleton.joins.flatMap((join) => {
      const reason = view.facts(join.node).notColocatedBecause;
      // With a small side, a broadcast costs next to nothing.
      const isCheap = join.inputs.some((input) => (inputRowsOf(input) ?? thresholds.rows) < thresholds.rows);
      if (!reason || isCheap) return [];
      return {
        severity: 'low',
        nodes: [join.node],
        message: `The join ${nameOf(join)} is not colocated: ${reason}.`,
        advice: 'Keep both tables in one stable colocation group, bucketed on the join key, and no rows have to move.',
      };
    }),
};
