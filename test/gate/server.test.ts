import { execFile } from 'node:child_process';
import { createServer } from 'node:net';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { check } from '../../src/gate/index.js';
import { inProject } from '../cli/sandbox.js';
import { startPglite } from '../live/pglite.js';
import { baselines, cli, example, type Files, gist, issues, repository, write } from './repository.js';

// biome-ignore lint/suspicious/noTemplateCurlyInString: the config's own syntax
const CONFIG = 'dialect: postgres\nqueries: sql/*.sql\nconnection: ${DATABASE_URL}\npoolSize: 1\n';
const BY_MEMBER = 'SELECT due FROM loans l WHERE member_id = 7;';
const PASSWORD = 'hunter2';

let server: Awaited<ReturnType<typeof startPglite>>;
beforeAll(async () => {
  server = await startPglite(example('schema.sql'));
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await server.db.exec('RESET ALL');
});
afterAll(() => server.stop());

function connected(files: Files, more = '') {
  vi.stubEnv('DATABASE_URL', server.url.replace('@', `:${PASSWORD}@`));
  repository({ 'hintcheck.yaml': CONFIG + more, ...files });
}

test('plans come from the server, after the setup', async () => {
  connected({ 'sql/q.sql': BY_MEMBER, 'sql/q.after.txt': 'not read' });
  await check({ update: true });
  expect((await check()).queries).toMatchObject([{ checkedBy: 'server', issues: [] }]);
  write({ 'hintcheck.yaml': `${CONFIG}setup:\n  - SET enable_bitmapscan = off` });
  expect((await check()).queries[0]?.issues).toMatchObject([
    {
      code: 'plan-changed',
      message: expect.stringMatching(/^l: bitmap scan.* → index scan/),
      place: { file: 'sql/q.sql', line: 1 },
    },
  ]);
});

test('each parameter case has its own plan and baseline', async () => {
  const cases = "overrides:\n  - files: sql/q.sql\n    parameters: { few: ['2024-01-02'], most: ['2025-11-01'] }";
  connected({ 'sql/q.sql': 'SELECT id FROM loans l WHERE due < $1' }, cases);
  await check({ update: true });
  expect(baselines()).toEqual({
    'sql/q.sql@few.yaml': expect.stringContaining('indexes: [loans_due_idx]'),
    'sql/q.sql@most.yaml': expect.stringContaining('l: {method: seq}'),
  });
  expect(JSON.stringify(baselines())).not.toMatch(/2024-|2025-/);
});

test('each statement gets its own plan or error, nothing is run, and templates are linted', async () => {
  const sql =
    'SELECT * FROM books; SELECT * FROM members;\nDELETE FROM loans;\nSELECT * FROM nowhere;\nSELECT * FROM {{ t }};\nCREATE VIEW v AS SELECT 1';
  connected({ 'sql/q.sql': sql });
  const { queries } = await check({ update: true });
  expect(queries.map(({ checkedBy }) => checkedBy)).toEqual(['server', 'server', 'server', undefined, 'lint', 'lint']);
  expect(queries[3]?.issues).toMatchObject([{ code: 'sql-error', place: { line: 3 } }]);
  expect(baselines()['sql/q.sql@2.yaml']).toContain('members: {method: seq}');
  expect((await server.db.query('SELECT count(*)::int AS n FROM loans')).rows).toEqual([{ n: 30000 }]);
});

test('a placeholder with no value gets the generic plan, unless the query is only linted', async () => {
  connected({ 'sql/q.sql': '\nSELECT id FROM loans WHERE due < $1' });
  expect((await check()).queries).toMatchObject([{ checkedBy: 'server', issues: [{ code: 'no-baseline' }] }]);
  write({ 'hintcheck.yaml': `${CONFIG}overrides: [{ files: sql/q.sql, lintOnly: true }]` });
  expect((await check()).queries).toMatchObject([{ checkedBy: 'lint', status: 'passed' }]);
});

test('a hint fails on a server that does not read hints', async () => {
  connected({ 'sql/q.sql': '/*+ SeqScan(b) */ SELECT * FROM books b' });
  expect(gist(await check())).toContain('error hints-disabled');
});

test('a baseline from a server is not passed without one', async () => {
  connected({ 'sql/q.sql': BY_MEMBER });
  await check({ update: true });
  write({ 'hintcheck.yaml': 'dialect: postgres\nqueries: sql/*.sql' });
  expect(await issues()).toEqual(['unchecked plan-missing']);
});

test.each([undefined, ''])('a variable that is %j exits 2', (value) => {
  connected({ 'sql/q.sql': BY_MEMBER });
  vi.stubEnv('DATABASE_URL', value);
  expect(cli('check')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/hintcheck.yaml:3: .*DATABASE_URL/),
  });
});

function cliBesideServer(...args: string[]) {
  return new Promise<{ status: unknown; output: string }>((resolve) => {
    execFile(process.execPath, [inProject('bin/run.js'), ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}

test('no report and no baseline holds the password', async () => {
  connected({ 'sql/q.sql': `${BY_MEMBER}\nSELECT * FROM nowhere` });
  const { status, output } = await cliBesideServer('check', '-u', '--report', 'json=-', '--report', 'html=-');
  expect([status, output]).toEqual([2, expect.stringContaining('1 of 2 queries could not be checked')]);
  expect(output + JSON.stringify(baselines())).not.toContain(PASSWORD);
});

test('a server that hangs up exits 2, without the password', async () => {
  const rude = createServer((socket) => socket.destroy());
  await new Promise<void>((resolve) => rude.listen(0, '127.0.0.1', resolve));
  const url = `postgres://me:${PASSWORD}@127.0.0.1:${(rude.address() as { port: number }).port}/db`;
  repository({ 'hintcheck.yaml': `dialect: postgres\nqueries: q.sql\nconnection: ${url}`, 'q.sql': BY_MEMBER });
  const { status, output } = await cliBesideServer('check').finally(() => rude.close());
  expect([status, output]).toEqual([2, expect.stringContaining('hintcheck.yaml:3')]);
  expect(output).not.toContain(PASSWORD);
});

test.each([`connection: postgres://me:${PASSWORD}@db: x`, `connection: [postgres://me:${PASSWORD}@db]`])(
  '%s is refused without quoting it',
  (line) => {
    repository({ 'hintcheck.yaml': `dialect: postgres\nqueries: q.sql\n${line}`, 'q.sql': BY_MEMBER });
    expect(cli('check')).toMatchObject({ status: 2, stderr: expect.not.stringContaining(PASSWORD) });
  },
);

test('a query that fails on tiny tables is told so, and one on full tables is not', async () => {
  await server.db.exec(
    'CREATE TABLE slots AS SELECT generate_series(1, 5000) AS id; CREATE INDEX ON slots (id); ANALYZE slots',
  );
  connected({ 'sql/q.sql': 'SELECT * FROM slots WHERE id = 7' });
  expect(await issues()).toEqual(['error no-baseline']);
  await check({ update: true });
  await server.db.exec('TRUNCATE slots; INSERT INTO slots VALUES (7); ANALYZE slots');
  expect(await issues()).toEqual(['error plan-changed', 'warning small-tables']);
});
