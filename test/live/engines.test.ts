import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { openPlanner, run, verify } from '../../src/index.js';
import { readCaptures } from '../../src/input/index.js';
import { inProject } from '../cli/sandbox.js';
import { GREETINGS, replayMysql, replayPostgres, type Script } from './replay.js';
import { cli } from './servers.js';

const fixture = (engine: string, name: string) => readFileSync(inProject(`fixtures/${engine}/${name}`), 'utf8');
const planOf = (engine: string, side: string) => readCaptures(fixture(engine, `${side}.txt`))[0].plan?.lines.join('\n');

function replay(engine: string, first: Script = []) {
  const plans: Script = [
    [/^EXPLAIN.*(\/\*\+|\[B)/s, { rows: planOf(engine, 'after') }],
    [/^EXPLAIN/, { rows: planOf(engine, 'before') }],
  ];
  return (/doris|starrocks/.test(engine) ? replayMysql : replayPostgres)([...first, ...GREETINGS[engine], ...plans]);
}

const HOLOGRES_PROBE = "SELECT proname FROM pg_catalog.pg_proc WHERE proname = 'hg_version'";
const twiceInTransaction = (...sent: string[]) =>
  Array(2)
    .fill(['BEGIN READ ONLY', ...sent, 'ROLLBACK'])
    .flat();

test.each([
  [
    'hologres',
    '3.0.21',
    [
      HOLOGRES_PROBE,
      'SELECT hg_version()',
      'SHOW pg_hint_plan_enable_hint',
      'SHOW statement_timeout',
      ...['BEGIN READ ONLY', 'the catalog', 'ROLLBACK'],
      ...twiceInTransaction('EXPLAIN (ANALYZE false)'),
    ],
  ],
  [
    'cloudberry',
    '2.0.0',
    [
      HOLOGRES_PROBE,
      'SELECT version()',
      "SELECT setting FROM pg_catalog.pg_settings WHERE name = 'pg_hint_plan.enable_hint'",
      'SHOW statement_timeout',
      ...['BEGIN READ ONLY', 'set_config <- statement_timeout | 61000', 'the catalog', 'ROLLBACK'],
      ...twiceInTransaction(
        'set_config <- statement_timeout | 61000 | pg_hint_plan.debug_print | on | pg_hint_plan.message_level | log | client_min_messages | log | optimizer_trace_fallback | on',
        'EXPLAIN (ANALYZE false, COSTS true, FORMAT text)',
      ),
    ],
  ],
  ['doris', '3.0.3', ['SELECT @@version_comment', 'EXPLAIN VERBOSE', 'EXPLAIN VERBOSE']],
  [
    'starrocks',
    '3.4.1',
    ['SELECT @@version_comment', 'SELECT current_version()', 'EXPLAIN VERBOSE', 'EXPLAIN VERBOSE'],
  ],
])('%s is recognised, and is sent just these statements', async (dialect, engineVersion, statements) => {
  const { url, received } = await replay(dialect);
  const sql = fixture(dialect, 'query.sql');
  const result = await run({ url, sql: `DROP TABLE orders;${sql}DELETE FROM orders` });
  const offline = verify({ before: fixture(dialect, 'before.txt'), after: fixture(dialect, 'after.txt'), sql });
  expect(result).toMatchObject({ dialect, engineVersion, hints: offline.hints.map(({ verdict }) => ({ verdict })) });
  const gistOf = (text: string) =>
    text
      .replace(/.*pg_get_viewdef.*/s, 'the catalog')
      .replace(/^SELECT pg_catalog.set_config.* <-/, 'set_config <-')
      .replace(/^(EXPLAIN.*?) (\/\*|SELECT).*/s, '$1');
  expect(received.map(gistOf)).toEqual(statements);
  const [hinted, unhinted] = received.filter((text) => text.startsWith('EXPLAIN'));
  expect(hinted.endsWith(sql.trim().slice(0, -1))).toBe(true);
  expect(unhinted).not.toMatch(/\/\*\+|\[/);
});

test('Doris is asked for the shape where the hints are about joins, and its log is read', async () => {
  const rows = `${planOf('doris', 'after')}\n\nHint log:\nUsed: leading(i { c broadcast o } )\nUnUsed:\nSyntaxError:`;
  const { url, received } = await replay('doris', [[/^EXPLAIN SHAPE PLAN SELECT \/\*/, { rows }]]);
  const { hints } = await run({ url, sql: fixture('doris', 'query.sql').replace(/USE_CBO.*\)/, '') });
  expect(hints).toMatchObject([{ verdict: 'effective', engineSays: 'used' }]);
  expect(received.at(-1)).toMatch(/^EXPLAIN SHAPE PLAN SELECT\n/);
});

test("Cloudberry's notice of a fallback reaches the report", async () => {
  const notices = ['GPORCA failed to produce a plan, falling back to Postgres-based planner'];
  const rows = planOf('cloudberry', 'after')?.replace('GPORCA', 'Postgres query optimizer');
  const { url } = await replay('cloudberry', [[/\/\*\+/, { rows, notices }]]);
  const { warnings } = await run({ url, sql: fixture('cloudberry', 'query.sql') });
  expect(warnings).toContainEqual(expect.objectContaining({ code: 'optimizer-fallback', line: 1 }));
});

test('Hologres with hints off passes none, and is left so', async () => {
  const { url, received } = await replay('hologres', [[/^SHOW/, { rows: 'off' }]]);
  const { hints } = await run({ url, sql: fixture('hologres', 'query.sql') });
  expect(hints.map(({ cause }) => cause?.code)).toEqual(['hints-disabled', 'name-behind-alias', 'hints-disabled']);
  expect(received.filter((text) => text.includes('enable_hint'))).toEqual(['SHOW pg_hint_plan_enable_hint']);
});

test.each([
  ['cloudberry', 'hologres', 'the server is Cloudberry, but the dialect is hologres'],
  ['doris', 'postgres', 'starts with postgres://'],
])('%s is not taken for %s', async (engine, dialect, message) => {
  await expect(openPlanner({ url: (await replay(engine)).url, dialect })).rejects.toThrow(message);
});

describe('an error', () => {
  test.each([
    ['hologres', /Leading.*HashJoin/, 'ORCA failed to produce a plan', 2],
    ['starrocks', /\[BUCKET\]/, 'Getting analyzing error', 1],
  ])('on %s is the verdict of the hint that causes it', async (engine, trigger, error, culprit) => {
    const { url } = await replay(engine, [[trigger, { error }]]);
    const { hints, each } = await run({ url, sql: fixture(engine, 'query.sql'), each: true });
    expect(hints.map(({ summary }) => summary.includes(error))).toEqual(hints.map((_, at) => at === culprit));
    expect(hints.map(({ summary }) => summary)).toContain(`the statement fails because of ${hints[culprit].text}`);
    expect(hints.every(({ cause }) => cause)).toBe(true);
    expect(each).toBeUndefined();
  });

  test("that comes from the server's state is no hint's", async () => {
    const { url } = await replay('starrocks', [[/BUCKET/, { error: 'Memory limit exceeded' }]]);
    await expect(run({ url, sql: fixture('starrocks', 'query.sql') })).rejects.toThrow('the server gave up');
  });

  test('shows no password, printed or saved', async () => {
    const { url } = await replay('starrocks', [[/BUCKET/, { error: 'ann:hunter2 may not' }]]);
    const box = cli({ 'q.sql': fixture('starrocks', 'query.sql') });
    const { status, stdout, stderr } = await box.run([
      'run',
      'q.sql',
      '--url',
      url,
      '--save',
      '.',
      '--report',
      'html=r.html',
    ]);
    expect(status).toBe(1);
    expect(String(box.read('q.after.txt'))).toBe('ERROR:  ann:*** may not\n');
    expect(stdout + stderr + box.read('r.html')).not.toContain('hunter2');
  });
});

describe.each([
  ['hologres', 'CANCEL'],
  ['starrocks', 'KILL QUERY 41'],
])('%s', (engine, cancellation) => {
  const sql = fixture(engine, 'query.sql');

  test('is told to stop at the time limit', async () => {
    const { url, received } = await replay(engine, [[/^EXPLAIN/, 'hang']]);
    await expect(run({ url, sql, statementTimeoutMs: 1000 })).rejects.toMatchObject({ code: 'time-limit' });
    expect(received.at(-1)).toBe(cancellation);
  });

  test('is told to stop on Ctrl-C', async () => {
    const { url, received } = await replay(engine, [[/^EXPLAIN/, 'hang']]);
    const { child, result } = cli({ 'q.sql': sql }).start(['run', 'q.sql', '--url', url]);
    await vi.waitUntil(() => received.at(-1)?.startsWith('EXPLAIN'), 30_000);
    child.kill('SIGINT');
    expect(await result).toEqual({ status: 130, stdout: '', stderr: 'hintcheck: interrupted\n' });
    expect(received.at(-1)).toBe(cancellation);
  });

  test('loses one statement with a connection, and plans the next on a new one, set up again', async () => {
    const { url, received } = await replay(engine, [
      [/doomed/, 'drop'],
      [/^SET/, {}],
    ]);
    const planner = await openPlanner({ url, setup: ['SET a = 1; SET b = 2;'] });
    await expect(planner.capture('SELECT doomed')).rejects.toThrow(/the connection to 127.0.0.1:\d+ was lost/);
    expect((await planner.capture(sql)).rejected).toBe(false);
    await planner.close();
    expect(received.filter((text) => text.startsWith('SET'))).toEqual([
      'SET a = 1',
      'SET b = 2',
      'SET a = 1',
      'SET b = 2',
    ]);
  });

  test('gets no more connections than the pool holds', async () => {
    const { url, sockets } = await replay(engine);
    const planner = await openPlanner({ url: `${url}?sslmode=disable`, poolSize: 2 });
    await Promise.all(Array.from({ length: 9 }, () => planner.capture(sql)));
    await planner.close();
    expect(sockets.size).toBe(2);
  });

  test('is not spoken to in the clear where TLS is required', async () => {
    const { url, received } = await replay(engine);
    await expect(openPlanner({ url: `${url}?sslmode=require` })).rejects.toThrow(/does not support (SSL|secure)/);
    expect(received).toEqual([]);
  });

  test('runs the statement for a warm-up and then as often as asked', async () => {
    const { url, received } = await replay(engine);
    expect((await run({ url, sql, analyze: true, runs: 2 })).timing).toMatchObject({ runs: 2 });
    const ran = received.filter((text) => /^EXPLAIN \(?ANALYZE(?! false)/.test(text));
    expect(ran.map((text) => text.includes('/*+'))).toEqual([false, true, false, true, false, true]);
  });
});

test('--redact masks the literals of the plans and of the patch', async () => {
  const { url } = await replay('hologres');
  const flags = ['--prune', '--redact', '--format', 'json', '--report', 'html=r.html'];
  const box = cli({ 'q.sql': fixture('hologres', 'query.sql') });
  const { stdout } = await box.run(['run', 'q.sql', '--url', url, ...flags]);
  expect(JSON.parse(stdout).pruned.patch).toContain('WHERE');
  expect(String(box.read('r.html'))).toContain('Local Gather');
  expect(stdout + box.read('r.html')).not.toContain('refunded');
});

test('Ctrl-C ends check as it ends run', async () => {
  const { url, received } = await replayPostgres([
    [/^SELECT version/, { rows: 'PostgreSQL 16.4' }],
    [/^EXPLAIN/, 'hang'],
  ]);
  const box = cli({ 'hintcheck.yaml': `dialect: postgres\nqueries: [q.sql]\nconnection: ${url}`, 'q.sql': 'SELECT 1' });
  const { child, result } = box.start(['check']);
  await expect.poll(() => received, { timeout: 60_000 }).toContainEqual(expect.stringMatching(/^EXPLAIN/));
  child.kill('SIGINT');
  expect((await result).status).toBe(130);
  expect(received).toContain('CANCEL');
});
