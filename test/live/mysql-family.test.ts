import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { openPlanner, run } from '../../src/index.js';
import { addressOf } from '../../src/live/address.js';
import { allowsCleartext, tlsAttempts } from '../../src/live/tls.js';
import { replayMysql, type Script } from './replay.js';
import { cli } from './servers.js';

const STARROCKS: Script = [[/current_version/, { rows: '3.4.1' }]];
const DORIS: Script = [[/@@version_comment/, { rows: 'Doris version doris-4.0.1' }]];
const JOIN = 'SELECT * FROM a JOIN [BROADCAST] b ON a.id = b.id';
const PLAN = 'PLAN FRAGMENT 0(F00)\n  RESULT SINK\n\n  0:OlapScanNode\n     table: a, rollup: a';
const kills = (received: string[]) => received.filter((text) => text.startsWith('KILL'));

describe('at the time limit', () => {
  test.each([
    ["a stranger's session of our number", () => ['41\tSELECT * FROM payroll']],
    ['the same statement of another client', () => [`41\tEXPLAIN VERBOSE ${JOIN}`]],
    ['a number that two front ends have', (ours: string) => [ours, '41\tSELECT * FROM payroll']],
  ])('%s is not killed', async (_, processes) => {
    const { url, received } = await replayMysql([...STARROCKS, [/^EXPLAIN/, 'hang']], { processes });
    await expect(run({ url, sql: JOIN, statementTimeoutMs: 1000 })).rejects.toThrow('may still be running');
    expect(kills(received)).toEqual([]);
  });

  test('a statement that ends just then is not said to be running', async () => {
    const script: Script = [...STARROCKS, [/^EXPLAIN/, () => sleep(1200, { rows: PLAN })]];
    const { url } = await replayMysql(script, { processes: () => ['41\tNULL'] });
    await expect(run({ url, sql: JOIN, statementTimeoutMs: 1000 })).rejects.toThrow('was cancelled');
  });

  test('our front end is looked for behind a balancer', async () => {
    let turn = 0;
    const processes = (ours: string) => [++turn < 3 ? '41\tSELECT * FROM payroll' : ours];
    const { url, received } = await replayMysql([...STARROCKS, [/^EXPLAIN/, 'hang']], { processes });
    await expect(run({ url, sql: JOIN, statementTimeoutMs: 1000 })).rejects.toThrow('was cancelled');
    expect([turn, kills(received)]).toEqual([3, ['KILL QUERY 41']]);
  });
});

describe('a subquery in SET_USER_VARIABLE', () => {
  const sql = 'SELECT /*+ SET_USER_VARIABLE(@top = (SELECT max(id) FROM b)) */ * FROM a WHERE id = @top';
  const config = (url: string, more = '') => `dialect: starrocks\nqueries: [q.sql]\nconnection: ${url}\n${more}`;
  const start = async () => {
    const { url, received } = await replayMysql([...STARROCKS, [/^EXPLAIN/, { rows: PLAN }]]);
    return { url, isSent: () => received.some((text) => text.includes('@top')) };
  };

  test('is linted by run, and sent only on request', async () => {
    const { url, isSent } = await start();
    expect((await run({ url, sql, each: true })).hints).toMatchObject([
      { verdict: 'unverifiable', cause: { code: 'not-planned' } },
    ]);
    expect(isSent()).toBe(false);
    await run({ url, sql, runHintSubqueries: true });
    expect(isSent()).toBe(true);
  });

  test.each([
    ['', false],
    ['runHintSubqueries: true', true],
  ])('under check with "%s" is sent: %s', async (more, expected) => {
    const { url, isSent } = await start();
    const { stdout } = await cli({ 'hintcheck.yaml': config(url, more), 'q.sql': sql }).run(['check', '-f', 'json']);
    expect([isSent(), JSON.parse(stdout).summary.lintOnly]).toEqual([expected, expected ? 0 : 1]);
  });

  test('a constant is sent', async () => {
    const { url, isSent } = await start();
    await run({ url, sql: 'SELECT /*+ SET_USER_VARIABLE(@top = 7) */ * FROM a WHERE id IN (SELECT @top)' });
    expect(isSent()).toBe(true);
  });
});

test('NOT AVAILABLE is no error and no plan', async () => {
  const { url } = await replayMysql([...STARROCKS, [/^EXPLAIN/, { rows: 'NOT AVAILABLE' }]]);
  const { hints } = await run({ url, sql: 'DELETE /*+ SET_VAR(query_timeout = 5) */ FROM a WHERE id = 1' });
  expect(hints).toMatchObject([{ verdict: 'unverifiable', cause: { code: 'not-planned' } }]);
  const box = cli({ 'q.sql': 'DELETE /*+ SET_VAR(query_timeout = 5) */ FROM a' });
  expect(await box.run(['run', 'q.sql', '--url', url, '--save', '.'])).toMatchObject({ status: 0 });
  expect(existsSync(box.path('q.after.txt'))).toBe(false);
});

test.each(['', 'WITH c AS (SELECT 1) '])('Doris explains %sMERGE INTO', async (head) => {
  const { url, received } = await replayMysql([...DORIS, [/^EXPLAIN/, { rows: 'PhysicalResultSink' }]]);
  const planner = await openPlanner({ url });
  await planner.capture(`${head}MERGE INTO a USING b ON a.id = b.id WHEN MATCHED THEN DELETE`);
  await planner.close();
  expect(received.at(-1)).toContain(`EXPLAIN SHAPE PLAN ${head}MERGE INTO`);
});

test.each([
  ["Can not set session variable 'timeout' = '5'", 'invalid'],
  ["Getting analyzing error. Detail message: Unknown system variable timeout, it's not killed", 'invalid'],
  ['Query timeout', 'gave up'],
  ["Query 'a-1' can't go on: timed out on backend 'b'", 'gave up'],
])('the error "%s" counts as %s', async (error, expected) => {
  const { url } = await replayMysql([...STARROCKS, [/SET_VAR/, { error }], [/^EXPLAIN/, { rows: PLAN }]]);
  const outcome = run({ url, sql: 'SELECT /*+ SET_VAR(timeout = 5) */ * FROM a' });
  expect(await outcome.then(({ hints }) => hints[0].verdict, String)).toContain(expected);
});

test.each([
  ['ssl-mode=REQUIRED', false],
  ['ssl-mode=PREFERRED', false],
  ['ssl-mode=VERIFY_CA&ssl-ca=LICENSE', true],
  ['ssl-mode=VERIFY_IDENTITY', true],
])('under %s the password may be sent as it is: %s', (query, expected) => {
  const address = addressOf(`mysql://ann@db/shop?${query}`, {});
  const attempts = tlsAttempts(address).map((tls) => allowsCleartext(address, tls));
  expect(new Set(attempts)).toEqual(new Set([expected]));
});

test("an LDAP account's password goes out in the clear only on the user's word", async () => {
  const cleartext: string[] = [];
  const { url } = await replayMysql(DORIS, { cleartext });
  await expect(openPlanner({ url })).rejects.toThrow(/refused the login.*VERIFY_IDENTITY.*enable-cleartext-plugin/);
  expect(cleartext).toEqual([]);
  await (await openPlanner({ url: `${url}?enable-cleartext-plugin=true` })).close();
  expect(cleartext).toEqual(['hunter2']);
});
