import { openPlanner } from '../live/index.js';
import type { Planner, PlannerOptions } from '../live/types.js';
import { guardedOnDemand } from './guarded.js';
import { options, text } from './options.js';

export async function openGuardedPlanner(given: PlannerOptions): Promise<Planner> {
  const planner = await openPlanner(given);
  return { ...planner, capture: guardedOnDemand(async () => planner.capture, { sql: text, options: options() }) };
}
