import { asExecuted } from './as-executed.js';
import { capture } from './capture.js';
import { hintTableRows } from './hint-table.js';
import { queryIn } from './query.js';
import { Server } from './server.js';
import { storedHints } from './stored-hints.js';
import { rowsOfLargest } from './table-sizes.js';
import type { Planner, PlannerOptions } from './types.js';

export { verifyCapture } from './verify-capture.js';

/** Connects, runs the setup statements, and learns which engine the server is. Close it when done. */
export async function openPlanner(options: PlannerOptions): Promise<Planner> {
  const server = await Server.open(options);
  return {
    ...server.identity,
    capture: async (sql, { line, parameters, advice } = {}) => {
      const query = queryIn(sql, server.dialect, line, server.optionNames);
      return capture(await asExecuted({ server, query, parameters, advice: advice ?? query.advice }));
    },
    hintTableRows: () => hintTableRows(server),
    storedHints: () => storedHints(server),
    rowsOfLargest: (tables) => rowsOfLargest(server, tables),
    close: () => server.close(),
  };
}
