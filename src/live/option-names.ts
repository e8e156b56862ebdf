import type { OptionNames } from './types.js';

export const FLAG_NAMES: OptionNames = {
  setup: '--setup',
  parameters: '--params',
  runHintSubqueries: '--run-hint-subqueries',
};
