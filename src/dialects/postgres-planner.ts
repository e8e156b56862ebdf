import { assignmentsOf } from '../hints/demands.js';
import { ignored } from '../hints/hint.js';
import { plannerReads } from '../hints/rules/planners.js';
import { eachHint, type Rule } from '../hints/rules/rule.js';
import { against } from '../hints/rules/statement-kind.js';

// What PostgreSQL's planner, in any engine built on it, does not take from a hint.

/** Only the executor reads these. */
const EXECUTION_SETTINGS =
  /^(?:\w+_timeout|temp_file_limit|temp_buffers|synchronous_commit|synchronize_seqscans|log_\w+|track_\w+|max_parallel_workers)$/;

/** The planner reckons with these, and the executor reads them again. */
const MEMORY_SETTINGS = ['work_mem', 'hash_mem_multiplier'];

const WHILE_PLANNING = 'a Set hint lasts only while the statement is planned';
const SET_LOCAL = 'run SET LOCAL ahead of the statement, in the same transaction';

const notAtExecution: Rule = plannerReads([
  {
    plans: true,
    skips: (demand) => assignmentsOf(demand).some(({ name }) => EXECUTION_SETTINGS.test(name)),
    message: `${WHILE_PLANNING}, and this setting acts during execution`,
    next: SET_LOCAL,
  },
]);

const memoryOnlyForPlanning: Rule = against(
  (demand) => assignmentsOf(demand).some(({ name }) => MEMORY_SETTINGS.includes(name)),
  {
    force: 'risk',
    verdict: 'ignored',
    cause: {
      code: 'not-in-plans',
      message: `${WHILE_PLANNING}: it can change the plan, but sorts and hashes run with the session's memory`,
      next: SET_LOCAL,
    },
    explains: ['not-in-plans'],
  },
);

const lostOnRefresh: Rule = eachHint((_, { statement }) =>
  statement?.view?.materialized
    ? ignored(
        'hint-in-view',
        `${statement.view.name} is stored without comments, so each REFRESH plans without the hint`,
        {
          force: 'risk',
        },
      )
    : undefined,
);

export const PLANNER_BLIND_SPOTS: readonly Rule[] = [notAtExecution, memoryOnlyForPlanning, lostOnRefresh];
