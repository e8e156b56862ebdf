import type { FindingRule } from '../rule.js';
import { tablesWithoutStatistics } from './missing-statistics.js';

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/bitmap/i, "Add the filter's columns to the table's bitmap_columns."],
  [/distribution key/i, 'If most queries join or group on these columns, make them the distribution key.'],
  [/skew/i, 'Look for a frequent value or many NULLs in the key. Among few rows, skew does no harm.'],
];

export const engineAdvice: FindingRule = {
  summary: 'The engine prints advice of its own below the plan.',
  thresholds: {},
  check: ({ view, dialect }) =>
    (view.plan.advice ?? [])
      .filter(({ text }) => tablesWithoutStatistics(text).length === 0)
      .map(({ line, text }) => ({
        severity: 'low',
        nodes: [],
        line,
        message: `${dialect.label} says: ${text.replace(/[;.\s]+$/, '')}.`,
        advice: ADVICE.find(([pattern]) => pattern.test(text))?.[1] ?? "Look these words up in the engine's manual.",
      })),
};
