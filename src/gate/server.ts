import { HintcheckError } from '../errors.js';
import { applyEdits, blanking } from '../hints/edits.js';
import { openPlanner } from '../live/index.js';
import type { Planner } from '../live/types.js';
import type { Statement } from '../sql/types.js';
import { queryId } from './baseline/names.js';
import { type Config, listOf } from './config/load.js';
import { inFile } from './failure.js';
import { capturedPlans, type PlanSource, type Plans } from './plans.js';
import type { GateQuery } from './queries.js';

const DEFAULT_POOL_SIZE = 4;
const CONFIG_KEYS = { setup: '"setup" in the config', parameters: '"parameters" in an override of the config' };

export interface ServerPlans {
  readonly poolSize: number;
  /** For the queries of one file. */
  plansFor(queries: readonly GateQuery[]): PlanSource;
  close(): Promise<void>;
}

export async function openServer(url: string, config: Config, signal: AbortSignal | undefined): Promise<ServerPlans> {
  const { dialect, setup, runHintSubqueries, poolSize = DEFAULT_POOL_SIZE } = config.written;
  const planner = await openPlanner({
    url,
    dialect,
    setup: listOf(setup),
    poolSize,
    runHintSubqueries,
    signal,
    optionNames: CONFIG_KEYS,
  }).catch((error) => {
    if (!(error instanceof HintcheckError)) throw error;
    const line = config.lineOf([error.code === 'sql-error' && setup ? 'setup' : 'connection']);
    throw new HintcheckError(error.code, error.message, { input: 'config', line });
  });
  return {
    poolSize,
    close: () => planner.close(),
    plansFor(queries) {
      // An override may give some files to another engine, which this server cannot speak for.
      if (queries[0]?.settings.dialect !== dialect) return capturedPlans(queries);
      return (query) => inFile(query.source.name, () => ask(planner, query, queries));
    },
  };
}

/** A template, or a statement that EXPLAIN does not take or has no plan for, is only linted. */
async function ask(planner: Planner, query: GateQuery, all: readonly GateQuery[]): Promise<Plans | undefined> {
  const statement = query.hinted?.statement;
  if (!statement || statement.templated) return undefined;
  const parameters = query.case === undefined ? undefined : query.settings.parameters?.[query.case];
  try {
    const live = await planner.capture(withoutOtherQueries(query.source.text, statement, all), { parameters });
    if (live.unplanned) return undefined;
    const [before, after] = [`${queryId(query)} (plan before)`, `${queryId(query)} (plan)`];
    return { before: { name: before, text: live.before }, after: { name: after, text: live.after }, live };
  } catch (error) {
    if (error instanceof HintcheckError && error.code === 'unsafe-statement') return undefined;
    throw error;
  }
}

/** Every character that stays keeps its line and column. */
function withoutOtherQueries(sql: string, own: Statement, all: readonly GateQuery[]): string {
  const earlier = new Set(
    all.flatMap(({ hinted }) => (hinted && hinted.statement.start < own.start ? hinted.statement : [])),
  );
  const blanks = [...earlier].map((span) => blanking(sql, span));
  return applyEdits(sql.slice(0, own.end), blanks);
}
