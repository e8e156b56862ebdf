// Pins the plans of random statements, changes the planner's costs, and plans again. docs/accuracy.md has the figures.
import { diff, openPlanner, pin } from '../../src/index.js';
import { dice } from './depot.js';
import { randomStatement } from './random-query.js';

const NEW_COSTS = ['random_page_cost = 0.5', 'seq_page_cost = 6', 'cpu_operator_cost = 0.0002', "work_mem = '64kB'"];

/** For each kind of change, the words by which a warning names it. */
const NAMED_BY: Record<string, RegExp> = {
  'join-order': /join order/,
  'build-side': /join order/,
  'join-method': /join method/,
  scan: /scan|index/,
  memoize: /cache/,
  parallel: /parallel/,
  aggregation: /aggregation/,
  'aggregation-method': /aggregation/,
};

/** The database has the depot with its views. */
export async function roundTrips(url: string, count: number, seed: number) {
  const setup = ["LOAD 'pg_hint_plan'", 'SET search_path = depot', 'SET jit = off', "SET statement_timeout = '20s'"];
  const usual = await openPlanner({ url, setup });
  const changed = await openPlanner({ url, setup: [...setup, ...NEW_COSTS.map((cost) => `SET ${cost}`)] });
  const roll = dice(seed);
  const { engineVersion } = usual;
  const major = Number.parseInt(engineVersion ?? '', 10);
  // An operator that the hints forbid is marked from 18 on, and before that given a cost of 1e10.
  const disabled = major >= 18 ? /Disabled: true/ : /cost=\d{11}/;
  // A plan that costs 1e9 by itself can reach that without it.
  const mayBeDisabled = major >= 18 ? disabled : /cost=\S*\d{10}/;
  const trips = [];
  try {
    while (trips.length < count) {
      const { sql } = randomStatement(roll, major);
      const { after: plan, schema } = await usual.capture(sql);
      const pinned = pin({ plan, sql, schema, engineVersion });
      const { before, after } = await changed.capture(pinned.sql ?? sql);
      const changesTo = (other: string) => diff({ before: plan, after: other, sql, schema }).changes;
      const lost = changesTo(after);
      const isNamed = ({ kind }: { kind: string }) =>
        pinned.warnings.some(({ message }) => NAMED_BY[kind]?.test(message));
      const harmed = disabled.test(after) && !mayBeDisabled.test(before) && !mayBeDisabled.test(plan);
      const moved = changesTo(before).length > 0;
      trips.push({ plan, pinned, after, moved, lost, warned: lost.some(isNamed), harmed });
    }
    return trips;
  } finally {
    await Promise.all([usual.close(), changed.close()]);
  }
}
