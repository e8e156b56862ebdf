import type { Facts } from '../../plan/facts.js';
import type { Join } from '../../plan/skeleton.js';
import { count, counted } from '../../words.js';
import { moverOf } from '../joins.js';
import { type FindingRule, type Observation, severityOf } from '../rule.js';
import type { Survey } from '../survey.js';

/** From `alwaysRows` on, a copy on every node takes too much memory even where a shuffle would move more. */
const thresholds = { rows: 1_000_000, assumedNodes: 3, alwaysRows: 20_000_000 };

export const largeBroadcast: FindingRule = {
  summary: 'A large input of a join is copied to every node.',
  thresholds,
  check: (survey) =>
    survey.view.skeleton.joins
      // A nested loop has no key to shuffle on.
      .filter(({ node }) => node.method !== 'nested-loop')
      .flatMap((join) => [...observed(join, 0, survey), ...observed(join, 1, survey)]),
};

function observed(join: Join, side: 0 | 1, { view, inputRowsOf, nameOf, ownMs }: Survey): Observation[] {
  const [input, other] = [join.inputs[side], join.inputs[side === 0 ? 1 : 0]];
  const mover = moverOf(join, input, 'broadcast');
  const [rows, otherRows] = [inputRowsOf(input), inputRowsOf(other)];
  if (!mover || rows === undefined || rows < thresholds.rows) return [];
  const nodes = mover.kind === 'exchange' ? fanOut(view.facts(mover), rows) : undefined;
  const shuffleMovesLess = otherRows !== undefined && rows + otherRows < rows * (nodes ?? thresholds.assumedNodes);
  if (!shuffleMovesLess && rows < thresholds.alwaysRows) return [];
  const targets = nodes === undefined ? 'every node' : counted(nodes, 'node');
  const purpose = otherRows === undefined ? nameOf(other) : `${count(otherRows)} of ${nameOf(other)}`;
  return [
    {
      severity: severityOf(rows, thresholds.rows),
      nodes: [mover, join.node, input.node],
      ms: ownMs([...input.above, join.node]),
      explains: [mover],
      rows,
      message: `${count(rows)} rows of ${nameOf(input)} are broadcast to ${targets}, to meet ${purpose}.`,
      advice: 'Refresh the statistics, or shuffle both sides on the join key.',
      ...(side === 1 && { wishes: [{ kind: 'movement', join, movement: 'shuffle' }] }),
    },
  ];
}

/** A broadcast that does not count its receivers may count a row once for each. */
function fanOut({ receivers, estimatedRows = 0 }: Facts, rows: number): number | undefined {
  const copies = estimatedRows / rows;
  return receivers ?? (Number.isInteger(copies) && copies > 1 ? copies : undefined);
}
