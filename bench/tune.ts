import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import pg from 'pg';
import { library } from './measure.js';

const WORKLOAD = 'bench/tuning';
const BUDGET_SECONDS = 20;
const ROUNDS = 7;

/** Tunes each query of the workload in a scratch database, and then times both statements by itself. */
export async function tuning(): Promise<void> {
  const server = process.env.HINTCHECK_TEST_URL;
  if (!server) return console.log('\nSkipped tune: HINTCHECK_TEST_URL does not name a PostgreSQL with pg_hint_plan.');
  const database = `hintcheck_bench_${process.pid}`;
  const url = Object.assign(new URL(server), { pathname: database }).href;
  const [admin, client] = [new pg.Client(server), new pg.Client(url)];
  await admin.connect();
  await admin.query(`CREATE DATABASE ${database}`);
  try {
    await client.connect();
    // VACUUM must be sent alone.
    for (const part of readFileSync(join(WORKLOAD, 'schema.sql'), 'utf8').split(/^(VACUUM.*)$/m))
      await client.query(part);
    const rows: Record<string, object> = {};
    for (const file of readdirSync(join(WORKLOAD, 'queries'))) {
      const sql = readFileSync(join(WORKLOAD, 'queries', file), 'utf8');
      const tuned = await library.tune({ url, sql, budget: BUDGET_SECONDS });
      const [before = 0, after = before] = await fastestRuns(client, [...new Set([sql, tuned.sql])]);
      rows[basename(file, '.sql')] = {
        'as given, ms': Number(before.toFixed(1)),
        'times faster': Number((before / after).toFixed(1)),
        hints: tuned.hints.length,
        runs: tuned.executions,
      };
    }
    console.table(rows);
  } finally {
    await client.end();
    await admin.query(`DROP DATABASE ${database} WITH (FORCE)`).finally(() => admin.end());
  }
}

async function fastestRuns(client: pg.Client, statements: readonly string[]): Promise<number[]> {
  const times = statements.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, text] of statements.entries()) {
      const start = performance.now();
      await client.query({ text, rowMode: 'array' });
      times[index]?.push(performance.now() - start);
    }
  }
  return times.map((runs) => Math.min(...runs));
}
