import { groupBy } from '../../collections.js';
import { counted } from '../../words.js';
import type { Rule } from '../rule.js';

export const spill: Rule = {
  summary: 'An operator ran out of memory and wrote to disk.',
  thresholds: {},
  check: ({ parts, view, operatorsOf, nameOf, inputRowsOf }) =>
    parts.flatMap((part) => {
      const spilling = operatorsOf(part).filter((node) => view.facts(node).spilled);
      return Array.from(
        groupBy(spilling, ({ operator }) => operator),
        ([operator, [first, ...others]]) => {
          const rows = inputRowsOf(part);
          return {
            severity: 'medium',
            lines: [first.line, ...others.map(({ line }) => line)],
            rows,
            message: `${operator} over ${nameOf(part)} spilled to disk${rows === undefined ? '' : `, with ${counted(rows, 'row')}`}.`,
            advice: 'Give the query more memory, or have it carry fewer rows or columns to this point.',
          };
        },
      );
    }),
};
