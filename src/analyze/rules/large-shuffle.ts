import { canBroadcast } from '../../plan/joins.js';
import { count } from '../../words.js';
import { moverOf, sizedJoins } from '../joins.js';
import { type FindingRule, severityOf } from '../rule.js';

const thresholds = { shuffledRows: 1_000_000, smallRows: 100_000, timesTheSmall: 1000 };

export const largeShuffle: FindingRule = {
  summary: 'A large input is shuffled to meet a small one that could be broadcast.',
  thresholds,
  check: (survey) =>
    sizedJoins(survey).flatMap(({ join, outer, inner, outerRows, innerRows }) => {
      const mover = moverOf(join, outer, 'shuffle');
      if (!mover || !canBroadcast(join.node.type) || moverOf(join, inner, 'broadcast')) return [];
      if (outerRows < thresholds.shuffledRows || innerRows > thresholds.smallRows) return [];
      if (outerRows < innerRows * thresholds.timesTheSmall) return [];
      const [large, small] = [survey.nameOf(outer), survey.nameOf(inner)];
      return {
        severity: severityOf(outerRows, thresholds.shuffledRows),
        nodes: [mover, join.node, outer.node],
        ms: survey.ownMs([mover]),
        explains: [mover],
        rows: outerRows,
        message: `${count(outerRows)} rows of ${large} are shuffled to meet ${count(innerRows)} of ${small}.`,
        advice: `Broadcast ${small}, so that ${large} stays where it is.`,
        wishes: [{ kind: 'movement', join, movement: 'broadcast' }],
      };
    }),
};
