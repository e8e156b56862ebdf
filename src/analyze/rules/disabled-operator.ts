import { groupBy } from '../../collections.js';
import type { Rule } from '../rule.js';

export const disabledOperator: Rule = {
  summary: 'The plan uses an operator that a hint or setting ruled out, because nothing else was possible.',
  thresholds: {},
  check: ({ parts, view, operatorsOf, nameOf }) =>
    parts.flatMap((part) => {
      // A hint that forces a movement works by penalising the very exchange that it asks for.
      const disabled = operatorsOf(part).filter((node) => node.kind !== 'exchange' && view.facts(node).disabled);
      return Array.from(
        groupBy(disabled, ({ operator }) => operator),
        ([operator, [first, ...others]]) => ({
          severity: 'medium',
          lines: [first.line, ...others.map(({ line }) => line)],
          message: `${operator} of ${nameOf(part)} is disabled, and the optimizer found no other way.`,
          advice: 'Remove the hint or setting that rules it out, or make the alternative possible, as with an index.',
        }),
      );
    }),
};
