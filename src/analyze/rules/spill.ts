import { groupBy } from '../../collections.js';
import { counted } from '../../words.js';
import type { FindingRule, Observation } from '../rule.js';

export const spill: FindingRule = {
  summary: 'An operator ran out of memory and wrote to disk.',
  thresholds: {},
  check: ({ parts, view, operatorsOf, nameOf, rowsOf, inputRowsOf }) =>
    parts.flatMap((part) => {
      const spilling = operatorsOf(part).filter((node) => view.facts(node).spilled);
      return [...groupBy(spilling, ({ operator }) => operator)].map(([operator, [first, ...others]]): Observation => {
        // A join holds its inner side in memory.
        const held = part.kind === 'join' && part.node === first ? part.inputs[1] : part;
        const rows = first.kind === 'aggregate' ? rowsOf(held) : inputRowsOf(held);
        const amount = rows === undefined ? '' : `${counted(rows, 'row')} of `;
        return {
          severity: 'medium',
          lines: [first.line, ...others.map(({ line }) => line)],
          rows,
          message: `${operator} spilled to disk over ${amount}${nameOf(held)}.`,
          advice: 'Give the query more memory, or have it carry fewer rows or columns to this point.',
        };
      });
    }),
};
