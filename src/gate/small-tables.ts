import { instruction } from '../hints/edits.js';
import { count } from '../words.js';
import type { Examination } from './examine.js';
import type { Plans } from './plans.js';
import type { GateQuery } from './queries.js';
import type { Issue } from './types.js';

/** Below this a table fills a few pages, and almost any plan is as cheap as the best. */
const FEW_ROWS = 1000;

/** For a query that fails on a server: says so where all of its tables there are tiny. */
export async function smallTables({ place }: GateQuery, { tables = [] }: Examination, plans?: Plans): Promise<Issue[]> {
  const rows = await plans?.rowsOfLargest?.(tables);
  if (rows === undefined || rows >= FEW_ROWS) return [];
  const message = `the query's tables have fewer than ${count(FEW_ROWS)} rows each on this server, and the planner decides otherwise on such small tables than on full ones`;
  const fix = instruction("if the query did not change, check against a database with production's data or statistics");
  return [{ code: 'small-tables', severity: 'warning', message, place, fix }];
}
