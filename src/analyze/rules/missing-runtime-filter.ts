import type { JoinType } from '../../plan/types.js';
import { count } from '../../words.js';
import { sizedJoins } from '../joins.js';
import type { FindingRule } from '../rule.js';

const thresholds = { probeRows: 100_000, timesTheBuild: 10, timesTheResult: 10 };

/** The other joins return the probe rows that find no match, so none may be dropped early. */
const DROPS_UNMATCHED_PROBE: ReadonlySet<JoinType> = new Set(['inner', 'semi', 'right', 'right-semi', 'right-anti']);

export const missingRuntimeFilter: FindingRule = {
  summary: 'A hash join discards most of a large probe side, and builds no runtime filter to skip those rows.',
  thresholds,
  check: (survey) =>
    sizedJoins(survey).flatMap(({ join, outer, inner, outerRows, innerRows }) => {
      const { node } = join;
      if (node.method !== 'hash' || !DROPS_UNMATCHED_PROBE.has(node.type)) return [];
      const kept = survey.rowsOf(join);
      if (survey.view.facts(node).runtimeFilter !== false || kept === undefined) return [];
      const leastProbeRows = Math.max(
        thresholds.probeRows,
        innerRows * thresholds.timesTheBuild,
        kept * thresholds.timesTheResult,
      );
      if (outerRows < leastProbeRows) return [];
      return {
        severity: 'low',
        nodes: [node, outer.node],
        ms: survey.ownMs([node, ...survey.operatorsOf(outer)]),
        rows: outerRows,
        message: `The join keeps ${count(kept)} of ${count(outerRows)} rows of ${survey.nameOf(outer)}, and builds no runtime filter.`,
        advice: `A runtime filter from ${survey.nameOf(inner)} would drop most of them at the scan.`,
        wishes: [{ kind: 'runtime-filter', join }],
      };
    }),
};
