/** What only the gate finds, and a config or a suppression can name. */
export const GATE_RULES = {
  'plan-changed': 'The plan makes other decisions than its baseline.',
  'no-baseline': 'The plan has no baseline yet.',
  'no-longer-verified': 'A hint that held in the baseline can no longer be verified.',
  'expectation-failed': 'The plan does not show what `expect` asks for.',
  'cost-grew': "The plan's cost has grown past `maxCostGrowth`.",
  'cost-unknown': 'The plan has no cost to hold against `maxCostGrowth`.',
  redundant: 'The plan is the same without the hint.',
  'small-tables': 'The query fails on a server where its tables have few rows, which may be the reason.',
  'baseline-outdated': 'The query passes, but its baseline is of other SQL or accepts a failure that is gone.',
  'orphan-baseline': "The baseline's query is gone.",
  'unused-suppression': 'The suppression matches nothing.',
} as const;

/** These have a fixed severity. */
export const GATE_ERRORS = {
  'bad-suppression': 'The suppression lacks a reason or names no known code.',
  'stale-capture': 'The SQL changed and its captured plan did not.',
  'plan-missing': 'The query had a plan, or has half a pair, and its plan is missing.',
  'unmatched-glob': 'A glob under `queries` matches no file.',
} as const;
