import { leavesUnder, type Part } from '../../plan/skeleton.js';
import { count } from '../../words.js';
import { sizedJoins } from '../joins.js';
import { type FindingRule, severityOf } from '../rule.js';
import type { Survey } from '../survey.js';

const thresholds = { pairs: 10_000_000, rowsOnEachSide: 100 };

const COLUMN_EQUALITY = /[\w")] = \(*[a-z_"]/i;

export const largeNestedLoop: FindingRule = {
  summary: 'A nested loop or cross join pairs every row of one large input with every row of another.',
  thresholds,
  check: (survey) =>
    sizedJoins(survey).flatMap(({ join, outer, inner, outerRows, innerRows }) => {
      const { node } = join;
      const pairs = outerRows * innerRows;
      if (node.method !== 'nested-loop' || pairs < thresholds.pairs) return [];
      if (Math.min(outerRows, innerRows) < thresholds.rowsOnEachSide || isLookup(inner, survey)) return [];
      const mayStopEarly = survey.contextOf(node).cutShort && survey.view.facts(node).actualRows === undefined;
      if (mayStopEarly) return [];
      const { filters } = survey.view.conditions(node);
      const canHash = filters.some((filter) => COLUMN_EQUALITY.test(filter) && !/ or /i.test(filter));
      const operator = filters.length === 0 ? 'cross join' : 'nested loop';
      const [one, other] = [outer, inner].map(survey.nameOf);
      const sides = `${count(outerRows)} rows of ${one} with ${count(innerRows)} of ${other}`;
      return {
        severity: severityOf(pairs, thresholds.pairs),
        lines: [node.line],
        rows: pairs,
        message: `The ${operator} pairs ${sides}: ${count(pairs)} pairs.`,
        advice: canHash
          ? 'Use a hash join, or index the join key of the inner side.'
          : 'Check for a missing join condition. With an equality between the sides, the join can be hashed.',
        ...(canHash && { wish: { kind: 'join-method', join, method: 'hash' } }),
      };
    }),
};

/** An index that is probed anew for each outer row yields only that row's matches. */
function isLookup(inner: Part, { view }: Survey): boolean {
  const usesIndex = leavesUnder(view.skeleton, inner).some(({ scans }) =>
    scans.some(({ indexes }) => indexes.length > 0),
  );
  const isStored = inner.above.some(({ kind }) => kind === 'pass' || kind === 'exchange');
  return usesIndex && !isStored;
}
