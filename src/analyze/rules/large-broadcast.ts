import { count, counted } from '../../words.js';
import { moverOf } from '../joins.js';
import { type Rule, severityOf } from '../rule.js';

const thresholds = { broadcastRows: 1_000_000, assumedReceivers: 10 };

export const largeBroadcast: Rule = {
  summary: 'A large input is copied to every node, where a shuffle would move less.',
  thresholds,
  check: ({ view, inputRowsOf, nameOf }) =>
    view.skeleton.joins.flatMap((join) =>
      join.inputs.flatMap((input, side) => {
        // A nested loop has no key to shuffle on.
        const mover = join.node.method === 'nested-loop' ? undefined : moverOf(join, input, 'broadcast');
        const rows = inputRowsOf(input);
        if (!mover || rows === undefined || rows < thresholds.broadcastRows) return [];
        const other = join.inputs[side === 0 ? 1 : 0];
        const otherRows = inputRowsOf(other);
        const { receivers } = view.facts(mover);
        if (rows * (receivers ?? thresholds.assumedReceivers) <= rows + (otherRows ?? 0)) return [];
        const targets = receivers === undefined ? 'every node' : counted(receivers, 'node');
        const purpose = otherRows === undefined ? nameOf(other) : `${count(otherRows)} of ${nameOf(other)}`;
        return {
          severity: severityOf(rows, thresholds.broadcastRows),
          lines: [mover.line, join.node.line, input.node.line],
          rows,
          message: `${count(rows)} rows of ${nameOf(input)} are broadcast to ${targets}, to meet ${purpose}.`,
          advice: 'Refresh the statistics, or shuffle both sides on the join key.',
          ...(side === 1 && { wish: { kind: 'movement', join, movement: 'shuffle' } }),
        };
      }),
    ),
};
