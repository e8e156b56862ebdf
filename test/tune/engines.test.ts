// Replay servers with two plans each: the one that a certain hint brings runs at once, and the other takes its time.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { tune } from '../../src/index.js';
import { GREETINGS, replayMysql, replayPostgres, type Script } from '../live/replay.js';
import { cli } from '../live/servers.js';
import * as plans from '../verify/plans.js';

const { hash, op, seq, olap, tablet } = plans;
const SQL = 'SELECT count(*) FROM orders JOIN customers ON customers.id = orders.customer_id;\n';
const SLOW_MS = 80;

const [orders, customers] = [seq('orders'), seq('customers')];
const moved = (movement: string) => plans.hologres(hash(orders, op(movement, customers)));
const dorisBy = (mode: string) => plans.shape(plans.shapeJoin(mode, olap('orders'), olap('customers')));
const starrocksBy = (mode: string) => plans.fragment(plans.modeJoin(mode, tablet('orders'), tablet('customers')));

const ENGINES = {
  hologres: { asks: / Broadcast\(customers\)/, slow: moved('Redistribution'), fast: moved('Broadcast') },
  cloudberry: {
    asks: /optimizer_enable_nljoin off/,
    slow: plans.gporca(plans.loop(orders, customers)),
    fast: plans.gporca(hash(orders, customers)),
  },
  doris: { asks: /\[broadcast\]/, slow: dorisBy('shuffle'), fast: dorisBy('broadcast') },
  starrocks: { asks: /\[SHUFFLE\]/, slow: starrocksBy('BROADCAST'), fast: starrocksBy('PARTITIONED') },
};

const slowly = () => sleep(SLOW_MS, { rows: '7' });

function replay(engine: keyof typeof ENGINES, first: Script = [], options = {}) {
  const { asks, slow, fast } = ENGINES[engine];
  const script: Script = [
    ...first,
    [/^EXPLAIN/, (text) => ({ rows: asks.test(text) ? fast : slow })],
    [/count\(\*\)/, (text) => (asks.test(text) ? { rows: '7' } : slowly())],
    ...GREETINGS[engine],
  ];
  return /doris|starrocks/.test(engine) ? replayMysql(script, options) : replayPostgres(script);
}

test.each([
  ['hologres', 'SELECT /*+HINT Broadcast(customers) */ count(*)'],
  ['cloudberry', '/*+ Set(optimizer_enable_nljoin off) */\nSELECT count(*)'],
  ['doris', 'orders JOIN [broadcast] customers'],
  ['starrocks', 'orders JOIN [SHUFFLE] customers'],
] as const)('%s: finds the one hint that matters', async (engine, hinted) => {
  const { url } = await replay(engine);
  const result = await tune({ url, sql: SQL });
  expect(result).toMatchObject({ sql: expect.stringContaining(hinted), plansTried: 2, confirmations: 11 });
  expect(result.verdicts).toMatchObject([{ verdict: 'effective' }]);
  expect(result.speedup).toBeGreaterThan(2);
});

test('Doris runs the statement itself, with its cache of results off, which is not deployed', async () => {
  const { url, received } = await replay('doris');
  const { sql, executions } = await tune({ url, sql: SQL });
  const runs = received.filter((text) => /^SELECT .*count/s.test(text));
  expect(runs).toEqual(Array(executions).fill(expect.stringContaining('enable_sql_cache')));
  expect(received.join()).not.toContain('ANALYZE');
  expect(sql).not.toContain('enable_sql_cache');
});

test('StarRocks can be given a baseline', async () => {
  const { url, received } = await replay('starrocks', [[/current_version/, { rows: '3.5.2' }]]);
  const { deployment } = await tune({ url, sql: SQL, as: 'baseline' });
  expect(deployment?.deploy).toMatch(/^CREATE GLOBAL BASELINE ON\s[^[]*USING.*\[SHUFFLE\]/s);
  expect(received.join()).not.toContain('BASELINE');
});

test('a plan that is no faster changes nothing', async () => {
  const { url } = await replay('starrocks', [[/^SELECT count/, slowly]]);
  expect(await tune({ url, sql: SQL })).toMatchObject({ sql: SQL, hints: [], speedup: 1, plansTried: 2 });
});

test('a plan that is fast only while it is searched for is not confirmed', async () => {
  let runs = 0;
  const { url } = await replay('starrocks', [[/^SELECT count.*SHUFFLE/, () => (runs++ < 3 ? {} : slowly())]]);
  expect(await tune({ url, sql: SQL })).toMatchObject({ sql: SQL, summary: expect.stringContaining('the noise') });
});

test("the statement's own hint goes where it does harm, and its other settings stay", async () => {
  const { fast, slow } = ENGINES.starrocks;
  const { url } = await replay('starrocks', [
    [/^EXPLAIN/, (text) => ({ rows: text.includes('[') ? slow : fast })],
    [/count/, (text) => (text.includes('[') ? slowly() : {})],
  ]);
  const kept = SQL.replace('SELECT', "SELECT /*+ SET_VAR(time_zone = 'UTC') */");
  expect((await tune({ url, sql: kept.replace('JOIN', 'JOIN [BROADCAST]') })).sql).toBe(kept);
});

test('no case may get slower, whatever the sum gains', async () => {
  const waitMs = (text: string) => (text.includes('[SHUFFLE]') ? 60 : text.includes('= 1') ? 250 : 0);
  const { url } = await replay('starrocks', [[/^SELECT count/, (text) => sleep(waitMs(text), {})]]);
  const sql = SQL.replace(';', ' WHERE region = ?');
  expect(await tune({ url, sql, cases: [[1], [2]] })).toMatchObject({ sql, plansTried: 2 });
});

describe('a statement that does not finish', () => {
  const hanging: Script = [[/^SELECT count[^[]*$/, 'hang']];

  test('is stopped each time, and still gets its hints', async () => {
    const { url, received } = await replay('starrocks', hanging);
    const result = await tune({ url, sql: SQL, statementTimeoutMs: 800 });
    expect(result).toMatchObject({ hints: ['[SHUFFLE]'], beforeCutOff: true });
    const count = (pattern: RegExp) => received.filter((text) => pattern.test(text)).length;
    expect(count(/^KILL/)).toBeGreaterThanOrEqual(count(hanging[0][0]));
  });

  test('ends the search where it cannot be stopped', async () => {
    const { url } = await replay('starrocks', hanging, { processes: () => ['41\tSELECT 1'] });
    await expect(tune({ url, sql: SQL, statementTimeoutMs: 800 })).rejects.toThrow('may still be running');
  });
});

test.each([
  ['DELETE FROM orders', 'has DELETE'],
  ['SELECT * FROM orders INTO OUTFILE "s3://b/k"', 'has INTO'],
  ['DROP TABLE orders', 'no query'],
])('%s is not sent', async (sql, reason) => {
  const { url, received } = await replay('doris');
  await expect(tune({ url, sql })).rejects.toMatchObject({
    code: 'unsafe-statement',
    message: expect.stringContaining(reason),
  });
  expect(received.join()).not.toContain('orders');
});

test('where hints are off, nothing is run', async () => {
  const { url, received } = await replay('hologres', [[/enable_hint/, { rows: 'off' }]]);
  await expect(tune({ url, sql: SQL })).rejects.toThrow('pg_hint_plan_enable_hint is off');
  expect(received.join()).not.toContain('FROM orders');
});

test("a run is read-only, and never outlasts the server's own limit", async () => {
  const { url, received } = await replay('cloudberry', [[/^SHOW statement_timeout/, { rows: '2s' }]]);
  await tune({ url, sql: SQL });
  const first = received.findIndex((text) => text.startsWith('SELECT count'));
  const around = [received[first - 2], received[first - 1].split(' <- ')[1], received[first + 1]];
  expect(around).toEqual(['BEGIN READ ONLY', 'statement_timeout | 2000', 'ROLLBACK']);
});

describe('the command', () => {
  test('says what it will do, and prints only SQL', async () => {
    const { url } = await replay('starrocks');
    const { status, stdout, stderr } = await cli({ 'q.sql': SQL }).run(['tune', 'q.sql', '--url', url]);
    expect([status, stdout]).toEqual([0, SQL.replace('JOIN', 'JOIN [SHUFFLE]')]);
    expect(stderr).toMatch(/^hintcheck: running the statement many times.*times faster with 1 hint.*broadcast/s);
  });

  test('gives the best so far on Ctrl-C, masked on request', async () => {
    let runs = 0;
    const { url, received } = await replay('starrocks', [[/^SELECT count.*SHUFFLE/, () => (++runs < 3 ? {} : 'hang')]]);
    const box = cli({ 'q.sql': SQL.replace(';', " WHERE name = 'Ann Secret'") });
    const { child, result } = box.start(['tune', 'q.sql', '--url', url, '--format', 'json', '--redact']);
    await vi.waitUntil(() => runs >= 3, { timeout: 60_000, interval: 5 });
    child.kill('SIGINT');
    const { stdout, stderr } = await result;
    expect(JSON.parse(stdout)).toMatchObject({ hints: ['[SHUFFLE]'], interrupted: true, confirmations: 0 });
    expect(stdout + stderr).not.toContain('Secret');
    expect(received).toContain('KILL QUERY 41');
  });
});
