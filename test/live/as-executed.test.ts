import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type RunInput, run } from '../../src/index.js';
import { LOAD_ADVICE, startPglite } from './pglite.js';
import { cli, describeOn, sql } from './servers.js';

const JOBS = `
  CREATE TABLE jobs AS SELECT i AS id, CASE WHEN i > 4500 THEN 'queued' ELSE 'done' END AS state
  FROM generate_series(1, 5000) i;
  CREATE INDEX jobs_done ON jobs (id) WHERE state = 'done';
  CREATE TABLE days (day int) PARTITION BY LIST (day);
  CREATE TABLE day1 PARTITION OF days FOR VALUES IN (1);
  CREATE TABLE day2 PARTITION OF days FOR VALUES IN (2);
  ANALYZE`;
const BY_STATE = 'SELECT * FROM jobs j WHERE state = $1 ORDER BY id';
const verdictsOf = async (input: RunInput) => (await run(input)).hints.map(({ verdict }) => verdict);

describe('the generic plan, on PGlite', () => {
  let server: Awaited<ReturnType<typeof startPglite>>;
  beforeAll(async () => {
    server = await startPglite(`${JOBS}; ${LOAD_ADVICE}`);
  });
  afterAll(() => server.stop());

  test('fails advice that holds only for the values', async () => {
    const input = { url: server.url, sql: BY_STATE, advice: 'INDEX_SCAN(j jobs_done)', cases: [['done']] };
    expect((await run(input)).hints).toMatchObject([
      { verdict: 'ignored', summary: expect.stringContaining('generic') },
    ]);
    expect(await verdictsOf({ ...input, setup: ['SET plan_cache_mode = force_custom_plan'] })).toEqual(['redundant']);
  });

  test('without values keeps every partition', async () => {
    const { plans } = await run({
      url: server.url,
      sql: 'SELECT * FROM days WHERE day = $1',
      advice: 'NO_GATHER(days)',
    });
    expect(plans.after).toMatch(/on day1.*on day2/s);
  });
});

describeOn('HINTCHECK_TEST_URL', 'with pg_hint_plan', (admin) => {
  const database = `hintcheck_executed_${process.pid}`;
  const url = Object.assign(new URL(admin), { pathname: database }).href;
  const TABLE_ON = 'SET pg_hint_plan.enable_hint_table = on';
  const QUERY = "/*+ SeqScan(j) */ SELECT * FROM jobs j WHERE id = -7 AND state = 'done' ORDER BY 1;";
  let major: number;
  beforeAll(async () => {
    await sql(admin, `CREATE DATABASE ${database}`);
    await sql(url, `CREATE EXTENSION pg_hint_plan; ${JOBS}`);
    major = Number.parseInt((await sql(url, 'SHOW server_version'))[0].server_version, 10);
  });
  afterAll(() => sql(admin, `DROP DATABASE ${database} WITH (FORCE)`));

  async function store(statement: string, application = '') {
    const plan = await sql(url, `SET compute_query_id = on; EXPLAIN (VERBOSE) ${statement}`);
    const key = major < 17 ? statement.replace(/-7|'done'/g, '?') : plan.at(-1)['QUERY PLAN'].split(' ').at(-1);
    const row = `DEFAULT, '${key}', '${application}', 'BitmapScan(j)'`;
    await sql(url, `TRUNCATE hint_plan.hints; INSERT INTO hint_plan.hints VALUES (${row})`);
  }

  test('a row of the hint table overrides the comment, and is judged in its place', async () => {
    await store(QUERY);
    const { hints, plans } = await run({ url, setup: [TABLE_ON], sql: `-- name: one\n${QUERY}\n` });
    expect(hints).toMatchObject([{ cause: { code: 'overridden' } }, { text: 'BitmapScan(j)', verdict: 'effective' }]);
    expect(plans.after).toContain('Bitmap Heap Scan');
    expect(await verdictsOf({ url, sql: QUERY })).toEqual(['effective']);
    expect(await verdictsOf({ url, setup: [TABLE_ON], sql: QUERY.replace('id =', 'id <') })).toEqual(['effective']);
    const config = `dialect: postgres\nqueries: [q.sql]\nconnection: ${url}\nsetup: ${TABLE_ON}`;
    const checked = await cli({ 'hintcheck.yaml': config, 'q.sql': QUERY }).run(['check']);
    expect(checked).toMatchObject({ status: 1, stdout: expect.stringContaining('hint table') });
  });

  test('a row is judged for a statement with no comment', async () => {
    const bare = QUERY.replace('/*+ SeqScan(j) */ ', '');
    await store(bare);
    expect(await verdictsOf({ url, setup: [TABLE_ON], sql: bare })).toEqual(['effective']);
  });

  test("another application's row is a warning", async () => {
    await store(QUERY, 'billing');
    const input = { url, setup: [TABLE_ON], sql: QUERY };
    expect(await run(input)).toMatchObject({ hints: [{ verdict: 'effective' }], warnings: [{ code: 'stored-plan' }] });
    expect(await verdictsOf({ ...input, url: `${url}?application_name=billing` })).toEqual(['ignored', 'effective']);
  });

  test('a hint that fails in the generic plan fails, where the server can change to that plan', async () => {
    const input = { url, sql: `/*+ IndexScan(j jobs_done) */ ${BY_STATE}`, cases: [['done']] };
    expect(await verdictsOf({ ...input, setup: ['SET plan_cache_mode = force_generic_plan'] })).toEqual(['ignored']);
    const { hints, warnings } = await run(input);
    expect(major < 18 ? warnings.at(-1)?.message : hints[0].cause?.message).toContain('generic plan');
  });

  test('values reach EXECUTE as data', async () => {
    const cases = [["a'); DROP TABLE jobs; --\\", ['x"', null, 'y\\']]];
    const text = '/*+ SeqScan(j) */ SELECT * FROM jobs j WHERE state = $1 OR state = ANY($2)';
    expect(await verdictsOf({ url, sql: text, cases })).toEqual(['redundant']);
  });
});
