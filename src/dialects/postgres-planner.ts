import { assignmentsOf } from '../hints/demands.js';
import type { BlindSpot } from '../hints/rules/planners.js';

/** Only the executor reads these. */
const EXECUTION_SETTINGS =
  /^(?:\w+_timeout|temp_file_limit|temp_buffers|synchronous_commit|synchronize_seqscans|log_\w+|track_\w+|max_parallel_workers)$/;

/** What PostgreSQL's planner, in any engine built on it, does not take from a hint. */
export const PLANNER_BLIND_SPOTS: readonly BlindSpot[] = [
  {
    plans: true,
    skips: (demand) => assignmentsOf(demand).some(({ name }) => EXECUTION_SETTINGS.test(name)),
    message: 'a Set hint lasts only while the statement is planned, and this setting acts during execution',
    next: 'run SET LOCAL ahead of the statement, in the same transaction',
  },
];
