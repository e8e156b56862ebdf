import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { run, tune } from '../../src/index.js';
import { loadPlan } from '../../src/load/index.js';
import { settingChoices } from '../../src/tune/choices.js';
import { adviceWriter } from '../../src/tune/writers.js';
import { LOAD_ADVICE, startPglite } from '../live/pglite.js';
import { describeOn, sql } from '../live/servers.js';

// The open tickets are the newest, so a walk along the dates passes all the others first.
const TICKETS = `
  CREATE TABLE tickets AS SELECT i AS id, i AS opened, i > 58800 AS is_open FROM generate_series(1, 60000) i;
  CREATE INDEX by_date ON tickets (opened);
  CREATE INDEX by_state ON tickets (is_open);
  CREATE TABLE notes AS SELECT i AS id FROM generate_series(1, 400) i;
  ANALYZE`;
const OLDEST_OPEN = 'SELECT id FROM tickets t WHERE is_open ORDER BY opened LIMIT 5;';
// Each filter keeps every row and is taken to keep next to none, which invites a nested loop.
const MISJUDGED =
  'SELECT count(*) FROM notes a JOIN notes b ON a.id = b.id WHERE a.id * 0 = 0 AND a.id % 1 = 0 AND b.id * 0 = 0';

describe('through plan advice, on PGlite', () => {
  let server: Awaited<ReturnType<typeof startPglite>>;
  beforeAll(async () => {
    server = await startPglite(`${TICKETS}; ${LOAD_ADVICE}`);
  });
  afterAll(() => server.stop());

  test('a script is printed that gives the same rows by another plan, and leaves no setting behind', async () => {
    const result = await tune({ url: server.url, sql: OLDEST_OPEN });
    expect(result).toMatchObject({ confirmations: 11, summary: expect.stringContaining('by_date') });
    expect(result.speedup).toBeGreaterThan(2);
    expect(result.plans.after).toContain('by_state');
    const changed = "SELECT name FROM pg_settings WHERE source = 'session' ORDER BY 1";
    const before = await server.db.exec(`${OLDEST_OPEN} ${changed}`);
    const after = await server.db.exec(`${result.sql} ${changed}`);
    expect(after.filter(({ fields }) => fields.length > 0).map(({ rows }) => rows)).toEqual(
      before.map(({ rows }) => rows),
    );
  });

  test('a misjudged join gets another method, and statistics are named as the cure', async () => {
    const { plans, cures } = await tune({ url: server.url, sql: MISJUDGED });
    expect([plans.before, plans.after].map((plan) => plan.includes('Nested Loop'))).toEqual([true, false]);
    expect(cures.map(({ advice }) => advice).join()).toContain('ANALYZE');
  });

  test('settings alone, and advice in place of the advice that a statement has, are deployed whole', () => {
    const sql = `SET pg_plan_advice.advice = 'INDEX_SCAN(t by_date)';\n${OLDEST_OPEN}\nSELECT 2;`;
    const { explained, view, dialect } = loadPlan({ plan: 'Seq Scan on tickets t', sql, dialect: 'postgres' });
    const text = adviceWriter(explained, sql, view, dialect)(settingChoices({ enable_indexscan: 'off' }));
    expect(text?.advice).toBeUndefined();
    expect(text?.sql).toMatch(
      /= '\s*';\sSET enable_indexscan = off;\sSELECT id.*\sRESET enable_indexscan;\sSELECT 2;$/,
    );
  });

  test.each([
    [{ sql: 'SELECT * FROM notes WHERE id = $1' }, '--params'],
    [{ sql: 'SELECT 1 / (id - 400) FROM notes' }, 'division by zero'],
    [{ sql: 'TABLE notes', budget: 0 }, 'budget'],
    [{ sql: 'TABLE notes', as: 'hints' }, 'pg_hint_plan is not loaded'],
  ])('%j is an error', async (input, message) => {
    await expect(tune({ url: server.url, ...input })).rejects.toThrow(message);
  });
});

describeOn('HINTCHECK_TEST_URL', 'with pg_hint_plan', (admin) => {
  const database = `hintcheck_tune_${process.pid}`;
  const url = Object.assign(new URL(admin), { pathname: database }).href;
  beforeAll(async () => {
    await sql(admin, `CREATE DATABASE ${database}`);
    await sql(url, `CREATE EXTENSION pg_hint_plan; CREATE SEQUENCE counter; ${TICKETS}`);
  });
  afterAll(() => sql(admin, `DROP DATABASE ${database} WITH (FORCE)`));

  test('the stored row reaches the statement, and a second search starts from it', async () => {
    const input = { url, sql: OLDEST_OPEN, setup: ['SET pg_hint_plan.enable_hint_table = on'], budget: 10 };
    const first = await tune({ ...input, as: 'hint-table' });
    await sql(url, first.deployment?.deploy ?? '');
    expect((await run(input)).hints).toMatchObject(first.hints.map((text) => ({ text })));
    expect((await tune({ ...input, budget: 2 })).plans.before).toContain('by_state');
    await expect(tune({ ...input, as: 'hints' })).rejects.toThrow('--as hint-table');
  });

  test('a statement that would run for minutes gets its hints', async () => {
    const { beforeCutOff, plans } = await tune({ url, sql: MISJUDGED.replaceAll('notes', 'tickets'), budget: 8 });
    expect([beforeCutOff, plans.after]).toEqual([true, expect.not.stringContaining('Nested Loop')]);
  });

  test('a function that writes is stopped', async () => {
    await expect(tune({ url, sql: "SELECT nextval('counter')" })).rejects.toThrow('read-only transaction');
  });
});
