import pg from 'pg';
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { normalizedQuery } from '../../src/hints/hint-table.js';
import { pin, pinAndProve, run } from '../../src/index.js';
import { NORMALIZED } from '../pin/normalized.js';
import { ownDatabase } from './database.js';
import { cli, describeOn, sql } from './servers.js';

const PLAIN = "SELECT b\n  FROM t WHERE a = 7 AND b <> 'it''s \\'";
const PREPARED = 'SELECT b FROM t WHERE b <> $2 AND a = $1';

describeOn('HINTCHECK_TEST_URL', 'pin --as hint-table', (admin) => {
  const url = ownDatabase(admin, 'pin_store');
  const setup = ["LOAD 'pg_hint_plan'", 'SET pg_hint_plan.enable_hint_table = on'];
  let version: number;

  beforeAll(async () => {
    const [{ server_version_num }] = await sql(
      url,
      `CREATE EXTENSION pg_hint_plan;
      CREATE TABLE t AS SELECT g AS a, g::text AS b, current_date AS d FROM generate_series(1, 5000) g;
      CREATE INDEX ON t (a); ANALYZE t; SHOW server_version_num`,
    );
    version = Math.floor(server_version_num / 10_000);
  }, 60_000);
  beforeEach(() => sql(url, 'TRUNCATE hint_plan.hints'));

  /** An application's connection. Each call runs a statement, and gives what pg_hint_plan logged for it. */
  async function application(level = 'on') {
    const client = new pg.Client(url);
    await client.connect();
    onTestFinished(() => client.end());
    await client.query(
      [...setup, `SET pg_hint_plan.debug_print = ${level}`, 'SET client_min_messages = log'].join(';'),
    );
    const log: string[] = [];
    client.on('notice', ({ message }) => log.push(message ?? ''));
    return async (query: string | pg.QueryConfig) => {
      await client.query(query);
      return log.splice(0).join('\n');
    };
  }

  /** The planner would use the index. */
  async function seqScanPlan(statement: string, values?: unknown[]) {
    const client = new pg.Client(url);
    await client.connect();
    await client.query('SET compute_query_id = on; SET enable_indexscan = off; SET enable_bitmapscan = off');
    const { rows } = await client.query(`EXPLAIN (VERBOSE) ${statement}`, values);
    await client.end();
    return rows.map((row) => row['QUERY PLAN']).join('\n');
  }

  const USED = /used hint:\nSeqScan\(t\)/;
  const ways = {
    offline: (plan: string, statement: string) =>
      pin({ plan, sql: statement, as: 'hint-table', engineVersion: version }),
    live: (plan: string, statement: string, parameters?: (string | number)[]) =>
      pinAndProve({ url, setup, plan, sql: statement, parameters, as: 'hint-table' }),
  };

  test.each(['offline', 'live'] as const)('%s: the row reaches a plain statement until it is undone', async (way) => {
    const { deployment } = await ways[way](await seqScanPlan(PLAIN), `-- slow since Monday\nEXPLAIN ${PLAIN};\n`);
    const send = await application();
    await sql(url, deployment.deploy);
    expect(await send(PLAIN.replace('7', '8'))).toMatch(USED);
    expect(await send(`${PLAIN};`)).toMatch(USED);
    expect(await send({ name: 'named', text: PLAIN })).toMatch(USED);
    expect((await run({ url, setup, sql: PLAIN })).hints).toMatchObject([{ text: 'SeqScan(t)', verdict: 'effective' }]);
    await sql(url, deployment.undo);
    expect(await send(PLAIN)).not.toMatch(USED);
    await expect(run({ url, setup, sql: PLAIN })).rejects.toThrow('no row of the hint table matches');
    await expect(run({ url, sql: PLAIN })).rejects.toThrow('does not read the hint table');
  });

  test.each(['offline', 'live'] as const)('%s: the row reaches a prepared statement', async (way) => {
    const { deployment } = await ways[way](await seqScanPlan(PREPARED, [7, 'x']), PREPARED, [7, 'x']);
    await sql(url, deployment.deploy);
    const send = await application();
    expect(await send({ name: 'by_a', text: PREPARED, values: [8, 'y'] })).toMatch(USED);
    const { hints } = await run({ url, setup, sql: PREPARED, cases: [[7, 'x']] });
    expect(hints).toMatchObject([{ text: 'SeqScan(t)', verdict: 'effective' }]);
  });

  test('the row reaches a PREPARE', async () => {
    const prepare = 'PREPARE by_a AS SELECT b FROM t WHERE a = $1';
    const plan = await seqScanPlan('SELECT b FROM t WHERE a = $1', [7]);
    await sql(url, ways.offline(plan, prepare).deployment.deploy);
    const send = await application();
    await send(prepare);
    expect(await send('EXECUTE by_a(8)')).toMatch(USED);
  });

  test('a second pin replaces the first, says what it replaced, and is proven without it', async () => {
    const { plan, deployment: first } = await ways.live(undefined, PLAIN);
    await sql(url, first.deploy);
    const { deployment, proof } = await ways.live(await seqScanPlan(PLAIN), PLAIN);
    expect(proof).toMatchObject({ holds: true });
    expect((await sql(url, deployment.deploy))[0].replaced_hints).toMatch(/^IndexScan\(t/);
    expect((await ways.live(undefined, PLAIN)).hints).toEqual(['SeqScan(t)']);
    // From 17 on a row also outranks a comment, which is no part of the query id.
    expect((await pinAndProve({ url, setup, plan, sql: PLAIN })).proof?.holds).toBe(version < 17);
  });

  test('what the CLI prints deploys, and it stores nothing itself', async () => {
    const box = cli({ 'q.sql': PLAIN, 'good.txt': await seqScanPlan(PLAIN) });
    const args = ['pin', 'good.txt', '--sql', 'q.sql', '--as', 'hint-table', '--url', url, '--setup', setup[0]];
    const { status, stdout, stderr } = await box.run(args);
    expect({ status, stderr }).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('does not read the hint table'),
    });
    expect(await sql(url, 'TABLE hint_plan.hints')).toEqual([]);
    await sql(url, stdout);
    expect(await (await application())(PLAIN)).toMatch(USED);
  });

  test('statements are normalised as the server does it', async ({ skip }) => {
    skip(version >= 17, 'the key is the query id');
    const send = await application('detailed');
    for (const [statement] of NORMALIZED) {
      expect(await send(statement)).toContain(`normalized_query="${normalizedQuery(statement)}"`);
    }
  });
});
