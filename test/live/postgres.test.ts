import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openPlanner, pinAndProve, type RunInput, run } from '../../src/index.js';
import { withServer } from '../../src/live/server.js';
import { LOAD_ADVICE, startPglite } from './pglite.js';
import { cli, describeOn, sql } from './servers.js';

const HINT = '/*+ SeqScan(t) */';
const TABLE = 'CREATE TABLE t AS SELECT generate_series(1, 1000) AS id; ALTER TABLE t ADD PRIMARY KEY (id); ANALYZE t';

describe('PGlite', () => {
  let server: Awaited<ReturnType<typeof startPglite>>;
  beforeAll(async () => {
    server = await startPglite(TABLE);
  });
  afterAll(() => server.stop());

  test('without pg_hint_plan no hint passes, even where its switch was set', async () => {
    const setup = ['SET pg_hint_plan.enable_hint = on'];
    expect(await run({ url: server.url, setup, sql: `${HINT} SELECT * FROM t` })).toMatchObject({
      dialect: 'postgres',
      engineVersion: expect.stringMatching(/^19/),
      hints: [{ verdict: 'ignored', cause: { code: 'hints-disabled' } }],
    });
  });

  test('an error in the statement is exit 2, at its line', async () => {
    const box = cli({ 'q.sql': `SET search_path = x;\n${HINT}\nSELECT id\nFROM nowhere` });
    expect(await box.run(['run', 'q.sql', '--url', server.url])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^hintcheck: q.sql:4: the server rejects .*"nowhere" does not exist.*--setup.*\n$/),
    });
  });

  test('a placeholder without a value is pointed to --params where the statement is to run', async () => {
    const input = { url: server.url, sql: `${HINT} SELECT * FROM t WHERE id = $1`, analyze: true };
    await expect(run(input)).rejects.toThrow('--params');
  });

  test.each([
    ['id = $1', '(id = $1)'],
    ['id = :id OR id = :id + 1', '($1 + 1)'],
    ['id BETWEEN ? AND ?', '(id <= $2)'],
    ['id = #{id, jdbcType=INTEGER}', '(id = $1)'],
    [`'{}'::jsonb ? 'k' OR id = :id`, '(id = $1)'],
  ])('without values, %s gets the generic plan', async (condition, shown) => {
    const { generic, plans } = await run({ url: server.url, sql: `${HINT} SELECT * FROM t WHERE ${condition}` });
    expect([generic, plans.after]).toEqual([true, expect.stringContaining(shown)]);
  });

  test('an operator or a slice is not taken for a placeholder', async () => {
    const sql = `${HINT} SELECT (ARRAY[id])[:id] FROM t WHERE to_jsonb(id) ? 'k'`;
    expect((await run({ url: server.url, sql })).generic).toBeUndefined();
  });

  test('under check, messages name the keys of the config', async () => {
    const box = cli({
      'hintcheck.yaml': `dialect: postgres\nqueries: ['q.sql']\npoolSize: 1\nconnection: ${server.url}`,
      'q.sql': `SET jit = off;\n${HINT} SELECT * FROM t`,
    });
    const { stdout } = await box.run(['check']);
    expect(stdout).toContain('the key setup in the config');
    expect(stdout).not.toMatch(/--setup|--params/);
  });

  test("the mask on a server's error spares the advice beside it", async () => {
    const box = cli({
      'hintcheck.yaml': `dialect: postgres\nqueries: ['q.sql']\npoolSize: 1\nconnection: ${server.url}`,
      'q.sql': `SET jit = off;\n${HINT} SELECT * FROM t WHERE id = 'hunter2'`,
    });
    const { stderr } = await box.run(['check']);
    expect(stderr).toMatch(/rejects the statement.*the key setup in the config/);
    expect(stderr).not.toContain('hunter2');
  });

  test('--save names the statement of --line as check does', async () => {
    const box = cli({
      'hintcheck.yaml': "dialect: postgres\nqueries: ['q.sql']",
      'q.sql': `${HINT} SELECT * FROM t;\nSET jit = off;\n${HINT} SELECT 1 FROM t;\n${HINT} -- name: ids\nSELECT id FROM t`,
    });
    for (const line of ['1', '3', '5'])
      await box.run(['run', 'q.sql', '--url', server.url, '--line', line, '--save', '.']);
    for (const name of ['1', '2', 'ids']) expect(String(box.read(`q.${name}.after.txt`))).toContain('Seq Scan');
    const { summary } = JSON.parse((await box.run(['check', '-f', 'json'])).stdout);
    expect(summary).toMatchObject({ queries: 3, lintOnly: 0, unchecked: 0 });
  });

  test('a statement with no hint is exit 2', async () => {
    await expect(run({ url: server.url, sql: 'SELECT 1' })).rejects.toMatchObject({ code: 'no-hints' });
  });

  test('a value reaches the server as data', async () => {
    const cases = [["'; DELETE FROM t; --"]];
    const { plans } = await run({ url: server.url, sql: `${HINT} SELECT * FROM t WHERE id::text = ?`, cases });
    expect(plans.after).toContain("= '''; DELETE FROM t; --'::text");
  });

  test('advice needs its module, and then lasts for the hinted plan alone', async () => {
    const query = 'SELECT * FROM t WHERE id = 3';
    const { hints } = await run({ url: server.url, sql: query, advice: 'INDEX_SCAN(t t_pkey)' });
    expect(hints).toMatchObject([{ verdict: 'ignored', cause: { code: 'hints-disabled' } }]);
    const planner = await openPlanner({ url: server.url, setup: [LOAD_ADVICE], poolSize: 1 });
    onTestFinished(planner.close);
    const { before, after } = await planner.capture(query, { advice: 'SEQ_SCAN(t)' });
    expect([before, after]).toEqual([expect.stringMatching(/^Index/), expect.stringMatching(/^Seq Scan/)]);
    expect((await planner.capture(query)).after).toBe(before);
  });

  test('advice that the server refuses is invalid', async () => {
    const { hints } = await run({ url: server.url, setup: [LOAD_ADVICE], sql: 'TABLE t', advice: 'SEQ_SCAN(t' });
    expect(hints).toMatchObject([{ verdict: 'invalid' }]);
  });

  test('advice is left out item by item, and a pin in advice is proven', async () => {
    const input = { url: server.url, setup: [LOAD_ADVICE], sql: 'SELECT * FROM t WHERE id = 3' };
    const { each, plans } = await run({ ...input, advice: 'SEQ_SCAN(t) NO_GATHER(t)', each: true });
    expect(each?.map(({ effect }) => effect)).toEqual(['changes-plan', 'none']);
    const { proof } = await pinAndProve({ ...input, plan: plans.after, as: 'advice' });
    expect(proof).toMatchObject({ holds: true, unforced: false });
  });
});

test.each(['postgres', 'mysql'])('%s: a server that is silent, or gone', async (scheme) => {
  const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const url = `${scheme}://127.0.0.1:${(silent.address() as { port: number }).port}`;
  await expect(openPlanner({ url, connectTimeoutMs: 50 })).rejects.toThrow('no answer within 50 ms');
  await once(silent.close(), 'close');
  await expect(openPlanner({ url })).rejects.toThrow('nothing listens there');
});

describeOn('HINTCHECK_TEST_POSTGRES_URL', 'PostgreSQL', (url) => {
  const ask = (sql: string, more: Partial<RunInput> = {}) => run({ url, sql, ...more });
  const untouched = async () =>
    expect(await sql(url, "SELECT count(*), to_regclass('copy') AS copy FROM t")).toEqual([
      { count: '1000', copy: null },
    ]);
  /** Past the lexer and the checks on the statement, to the guards behind them. */
  const sendRaw = (text: string) => withServer({ url }, (server) => server.send({ text }));

  describe('no data changes', () => {
    beforeEach(async () => {
      await sql(url, `DROP TABLE IF EXISTS t, copy; ${TABLE}`);
    });

    test('by a statement that hides behind a backslash', async () => {
      const text = "SELECT 'a\\'; DELETE FROM t; --'";
      await ask(`${HINT} ${text}`);
      expect((await sendRaw(`EXPLAIN ${text}`)).error?.message).toContain('multiple commands');
      await untouched();
    });

    test('where the server ends a string earlier than our lexer', async () => {
      const setup = ['SET standard_conforming_strings = off'];
      await expect(ask(`${HINT} SELECT 'a\\''; COMMIT; DELETE FROM t; --'`, { setup })).rejects.toThrow(
        'multiple commands',
      );
      await untouched();
    });

    test('by a file that starts with ANALYZE', async () => {
      await expect(ask(`ANALYZE DELETE ${HINT} FROM t`)).rejects.toMatchObject({ code: 'unsafe-statement' });
      const explain = await withServer({ url }, async ({ dialect }) => dialect.server.explain({ demands: [] }));
      expect((await sendRaw(`${explain} ANALYZE DELETE FROM t`)).error?.message).toContain('syntax error');
      await untouched();
    });

    test('by SELECT INTO under ANALYZE', async () => {
      const text = 'SELECT * INTO copy FROM t';
      await expect(ask(`${HINT} ${text}`, { analyze: true })).rejects.toMatchObject({ code: 'unsafe-statement' });
      await sendRaw(`EXPLAIN ANALYZE ${text}`);
      await untouched();
    });

    test("by the file's own EXPLAIN ANALYZE, or its other statements", async () => {
      const { plans } = await ask(`TRUNCATE t; EXPLAIN (ANALYZE) ${HINT} DELETE FROM t; DROP TABLE t`);
      expect(plans.before).toMatch(/^Delete on t {2}\(cost[^(]*$/m);
      await untouched();
    });

    test('by a function that writes', async () => {
      await sql(url, "CREATE OR REPLACE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING 1'");
      await expect(ask(`${HINT} SELECT wipe()`, { analyze: true })).rejects.toThrow('read-only transaction');
      await untouched();
    });
  });

  test('--analyze gives the plans of real runs', async () => {
    const { plans, timing } = await ask(`${HINT} SELECT pg_sleep(0.02)`, { analyze: true });
    expect(plans.after).toContain('actual time=');
    expect(timing?.afterMs).toBeGreaterThanOrEqual(20);
  });

  describe('a statement that does not end', () => {
    const SLEEPER = `${HINT} SELECT pg_sleep(600)`;
    const sleepers = () => sql(url, "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
    const awaitSleepers = (count: number) => vi.waitUntil(async () => (await sleepers()).length === count, 20_000);
    const start = async () => {
      const started = cli({ 'q.sql': SLEEPER }).start(['run', 'q.sql', '--analyze', '--url', url]);
      await awaitSleepers(1);
      return started;
    };

    test('is stopped at the time limit', async () => {
      const result = await cli({ 'q.sql': SLEEPER }).run(['run', 'q.sql', '--analyze', '--timeout', '1', '--url', url]);
      expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('time limit of 1.0 s') });
      await awaitSleepers(0);
    });

    test("is stopped by the server's own limit, where that is stricter", async () => {
      const setup = ['SET statement_timeout = 500'];
      await expect(ask(SLEEPER, { analyze: true, setup })).rejects.toThrow(/gave up: .*statement timeout/);
    });

    test('is cancelled by Ctrl-C', async () => {
      const { child, result } = await start();
      child.kill('SIGINT');
      expect((await result).status).toBe(130);
      await awaitSleepers(0);
    });

    test('may lose its connection', async () => {
      const { result } = await start();
      await sql(url, `SELECT pg_terminate_backend(${(await sleepers())[0].pid})`);
      expect(await result).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/^hintcheck: .* was lost: .*\n$/),
      });
    });
  });

  describe('logging in', () => {
    const { hostname, port, password } = new URL(url);
    const variables = { PGHOST: hostname, PGPORT: port, PGUSER: 'postgres' };
    const box = () => cli({ 'q.sql': `${HINT} SELECT 1` });

    test('by PG* variables', async () => {
      expect(await box().run(['run', 'q.sql'], { ...variables, PGPASSWORD: password })).toMatchObject({
        status: 1,
        stderr: '',
      });
    });

    test('by .pgpass', async () => {
      const home = box();
      writeFileSync(home.path('.pgpass'), `${hostname}:${port}:*:postgres:${password}\n`, { mode: 0o600 });
      expect(await home.run(['run', 'q.sql'], variables)).toMatchObject({ status: 1, stderr: '' });
    });

    test('by .pgpass, where PGPASSWORD is empty', async () => {
      const home = box();
      writeFileSync(home.path('.pgpass'), `*:*:*:postgres:${password}\n`, { mode: 0o600 });
      expect(await home.run(['run', 'q.sql'], { ...variables, PGPASSWORD: '' })).toMatchObject({ status: 1 });
    });

    test('a role with fewer connections than the pool makes do with them', async () => {
      await sql(url, "DROP ROLE IF EXISTS few; CREATE ROLE few LOGIN PASSWORD 'few' CONNECTION LIMIT 2");
      const planner = await openPlanner({ url: `postgres://few:few@${hostname}:${port}/postgres`, poolSize: 6 });
      onTestFinished(planner.close);
      const captures = await Promise.all(Array.from({ length: 30 }, () => planner.capture('SELECT 1')));
      expect(captures.filter(({ after }) => after.startsWith('Result'))).toHaveLength(30);
    });

    test.each([
      [{}, 'the server asks for a password, and none is in the URL, PGPASSWORD or .pgpass'],
      [{ PGPASSWORD: 'hunter2' }, 'password authentication failed for user "postgres"'],
      [{ PGPASSWORD: password, PGDATABASE: password }, 'database "***" does not exist'],
    ])('is refused with %j', async (more, reason) => {
      const stderr = `hintcheck: ${hostname}:${port} refused the login: ${reason}\n`;
      expect(await box().run(['run', 'q.sql'], { ...variables, ...more })).toEqual({ status: 2, stdout: '', stderr });
    });

    test('a setup statement that fails is named by its number', async () => {
      await expect(openPlanner({ url, setup: ['SELECT 1', "LOAD 'nothing'"] })).rejects.toThrow(
        'setup statement 2 failed',
      );
    });

    const root = `sslrootcert=${process.env.HINTCHECK_TEST_CERTIFICATE}`;
    const encrypted = (query: string) =>
      withServer({ url: `${url}?${query}` }, async (server) => {
        return (await server.send({ text: 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()' })).rows[0];
      });

    test.each([
      ['', 'true'],
      ['sslmode=disable', 'false'],
      ['sslmode=allow', 'false'],
      ['sslmode=require', 'true'],
      ['channel_binding=require', 'true'],
      ['channel_binding=require&sslmode=allow', 'true'],
      ['channel_binding=disable', 'true'],
      [`sslmode=verify-ca&${root}`, 'true'],
      [`sslmode=verify-full&${root}&host=localhost`, 'true'],
    ])('under "%s", TLS is %s', async (query, expected) => {
      expect(await encrypted(query)).toBe(expected);
    });

    test.each([
      ['sslmode=verify-full', /self.signed/],
      ['sslmode=require&sslrootcert=LICENSE', /self.signed/],
      [`sslmode=verify-full&${root}`, /does not match/],
    ])('%s refuses the certificate', async (query, reason) => {
      await expect(encrypted(query)).rejects.toThrow(reason);
    });
  });
});
