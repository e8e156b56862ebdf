import { count, counted } from '../../words.js';
import { buildersOf, sizedJoins } from '../joins.js';
import { type FindingRule, severityOf } from '../rule.js';

const thresholds = { buildRows: 100_000, timesTheProbe: 5 };

export const largeBuildSide: FindingRule = {
  summary: 'A hash join builds its table from the larger input.',
  thresholds,
  check: (survey) =>
    sizedJoins(survey).flatMap(({ join, outer, inner, outerRows, innerRows }) => {
      const { method, type } = join.node;
      // Not every engine can turn a semi or anti join round.
      if (method !== 'hash' || type === 'semi' || type === 'anti') return [];
      if (innerRows < thresholds.buildRows || innerRows < outerRows * thresholds.timesTheProbe) return [];
      const [probe, build] = [survey.nameOf(outer), survey.nameOf(inner)];
      return {
        severity: severityOf(innerRows, thresholds.buildRows),
        nodes: [join.node, inner.node],
        ms: survey.ownMs(buildersOf(join)),
        rows: innerRows,
        message: `The hash join builds on ${build} with ${counted(innerRows, 'row')}, and probes with ${count(outerRows)} of ${probe}.`,
        advice: `Refresh the statistics of both sides, or swap them so that ${probe} is built.`,
        wishes: [{ kind: 'swap-sides', join }],
      };
    }),
};
