import type { Dialect } from '../dialects/index.js';
import type { CauseCode } from '../hints/causes.js';
import type { Ruling } from './verdict.js';

const REORDER =
  'ask for the joins that the plan has, and change one at a time to find the step that the planner refuses';

/** For the failures whose message does not already say what to write. */
const NEXT_STEPS: Readonly<Partial<Record<CauseCode, string>>> = {
  'other-scan': 'check that such a scan is possible: all but a seq scan need an index or a condition that fits',
  'other-index': "check that the index exists, and that its first column is in one of the table's conditions",
  'other-method': 'check that the join has an equality between its sides, and that neither side is LATERAL',
  'no-equality': 'rewrite the condition as an equality between the two sides, or drop the hint',
  'join-not-formed': 'put this join into the hint for the join order, or name a join that the plan has',
  'other-order': REORDER,
  'sides-swapped': 'leave the sides to the planner, or ask for a hash join, which can take either',
  'illegal-order': 'join each outer or semi join with the relations in its condition first',
  'incompatible-joins': 'drop one of the two hints, or make one set of names hold the other',
  'name-out-of-scope': 'name relations of one query level; a subquery that is planned apart goes by its alias',
  'unsupported-join': 'ask for another method, or rewrite the join',
  'other-estimate': 'check that no other hint or setting changes the estimate of this join',
  'other-movement': "check the tables' distribution keys against the keys of the join",
  'no-runtime-filter': 'ask for a hash join there, with the smaller side as its build side',
  'memoize-differs': 'ask for a nested loop there, with an index scan on its inner side',
  'setting-not-reflected': 'look at the operator that is left: it may be the only way to run that step',
  'relation-removed': 'drop the hint, or take that name out of it',
  'partly-applied': 'give the copies different aliases, or name single partitions, and hint each one',
};

/** What to try where a hint failed and no edit follows from the cause. */
export function nextStepAfter({ verdict, cause }: Ruling, { checklist }: Dialect): string | undefined {
  if (!cause || verdict === 'unverifiable') return undefined;
  const isUnread = cause.code === 'hints-disabled' || cause.code === 'not-in-log';
  return isUnread ? `check that ${checklist[0]}` : NEXT_STEPS[cause.code];
}
