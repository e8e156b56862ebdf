import { expect, test } from 'vitest';
import { check } from '../../src/gate/index.js';
import { init } from '../../src/gate/init.js';
import { BITMAP, cli, gist, INDEX, repository, SQL, write } from '../gate/repository.js';

const DEAD = 'run("/*+ SeqScan(loans) */ SELECT * FROM loans l")\n';
const ids = async () => (await check()).queries.map(({ id }) => id);

test('lint searches a folder, but for what git ignores', () => {
  repository({
    '.gitignore': 'venv/',
    'app/.gitignore': 'made.py',
    'app/loans.py': DEAD,
    'app/made.py': DEAD,
    'app/plain.py': Buffer.from('# café', 'latin1'),
    'venv/lib.py': DEAD,
    'README.md': DEAD,
    'jobs/Job.scala': DEAD,
  });
  const { hints, warnings } = JSON.parse(cli('lint . --dialect postgres --format json').stdout);
  expect([hints, warnings]).toMatchObject([
    [{ file: 'app/loans.py' }],
    [{ file: 'jobs/Job.scala', code: 'hint-not-read' }],
  ]);
  expect(cli('lint jobs')).toMatchObject({ status: 0, stdout: expect.stringContaining('No readable hints') });
  expect(cli('lint jobs --strict').status).toBe(1);
});

test('a migration with nothing but a row of the hint table is found, in SQL and in code', async () => {
  const row = "INSERT INTO hint_plan.hints VALUES (1, 'SELECT * FROM loans l;', '', 'SeqScna(l)')";
  repository({ 'db/1.sql': row, 'db/2.py': `op.execute("${row}")`, 'Job.scala': 'run("SELECT /*+" + hint)' });
  const { hints, warnings } = JSON.parse(cli('lint . --dialect postgres --format json').stdout);
  expect([...hints, ...warnings].map(({ file }) => file)).toEqual(['db/1.sql', 'db/2.py', 'Job.scala']);
});

test('init finds hints in code, and leaves out what git ignores', async () => {
  repository({ '.gitignore': 'venv/', 'app/loans.py': DEAD, 'app/venv/lib.py': DEAD, 'web/plain.ts': 'run()' });
  expect((await init()).config).toEqual({ dialect: 'postgres', queries: ['app/**/*.py', '!app/venv/**'] });
  expect(gist(await check())).toEqual(['error name-behind-alias']);
});

test('init takes the dialect under which the hints are sound', async () => {
  repository({
    'q.sql': 'INSERT /*+ SET_VAR(query_timeout = 5) */ INTO t SELECT * FROM a JOIN [BROADCAST] b ON a.x = b.x',
  });
  expect((await init()).config.dialect).toBe('starrocks');
});

test("a statement's id survives edits elsewhere, and a comment of the language suppresses", async () => {
  const [loans, books] = [DEAD, DEAD.replaceAll('loans', 'books')].map((line) => `  ${line}`);
  repository({ 'hintcheck.yaml': 'dialect: postgres\nqueries: a.py', 'a.py': `def due():\n${loans}` });
  expect(await ids()).toEqual(['a.py#due.loans']);
  write({ 'a.py': `def other():\n${loans}def due():\n  # hintcheck-ignore name-behind-alias: why\n${books}${loans}` });
  expect(await ids()).toEqual(['a.py#other.loans', 'a.py#due.books', 'a.py#due.loans']);
  expect(gist(await check()).map((issue) => issue.split(' ')[0])).toEqual(['error', 'suppression', 'error']);
});

test('a statement in code is judged on its captured plan, at its place in the code', async () => {
  const code = `${DEAD.replaceAll('loans', 'books')}\nQ = """${SQL}"""`;
  repository({
    'hintcheck.yaml': 'dialect: postgres\nengineVersion: 15\nqueries: a.py',
    'a.py': code,
    'a.after.txt': INDEX,
  });
  expect((await check()).queries).toMatchObject([
    { checkedBy: 'lint' },
    { checkedBy: 'capture', hints: [{ verdict: 'satisfied' }] },
  ]);
  write({ 'a.after.txt': BITMAP });
  expect((await check()).queries[1]?.issues[0]).toMatchObject({
    code: 'other-scan',
    place: { file: 'a.py', line: 3, column: 12 },
  });
});

test('a hinted function does not renumber the queries of its file', async () => {
  const body = 'DO $$ BEGIN PERFORM /*+ SeqScan(l) */ FROM loans l; END $$;';
  repository({ 'hintcheck.yaml': 'dialect: postgres\nqueries: q.sql', 'q.sql': `${body} SELECT 1; SELECT 2;` });
  expect(await ids()).toEqual(['q.sql#do', 'q.sql#1', 'q.sql#2']);
});

test("dbt's compiled models are judged as they are built, at their own lines", async () => {
  const select = 'select /*+ SET_VAR(query_timeout = 5) */ *';
  const model = (name: string, materialized: string) => ({
    name,
    resource_type: 'model',
    package_name: 'shop',
    original_file_path: `models/${name}.sql`,
    config: { materialized },
    compiled_code: `\n${select} from db.loans`,
  });
  const raw = `{{\n  config()\n}}\n{# ${select} #}\n${select} from {{ ref('loans') }}`;
  const manifest = {
    metadata: { dbt_schema_version: 'v12' },
    nodes: { a: model('a', 'view'), b: model('b', 'table') },
  };
  repository({
    'hintcheck.yaml': 'dialect: starrocks\nqueries: target/manifest.json',
    'target/manifest.json': JSON.stringify(manifest),
    'models/a.sql': raw,
    'models/b.sql': raw,
  });
  expect((await check()).queries).toMatchObject([
    {
      id: 'target/manifest.json#a',
      issues: [{ code: 'hint-in-view', place: { file: 'models/a.sql', line: 5, column: 12 } }, {}],
    },
    { id: 'target/manifest.json#b', status: 'passed' },
  ]);
  expect((await check({ files: ['models/b.sql'] })).queries).toHaveLength(2);
});

test('each dbt model has the captured plan beside its own file', async () => {
  const model = (name: string) => ({
    name,
    resource_type: 'model',
    original_file_path: `${name}.sql`,
    compiled_code: SQL,
  });
  repository({
    'hintcheck.yaml': 'dialect: postgres\nengineVersion: 15\nqueries: target/manifest.json',
    'target/manifest.json': JSON.stringify({
      metadata: { dbt_schema_version: 'v12' },
      nodes: { a: model('a'), b: model('b') },
    }),
    'a.sql': SQL,
    'b.sql': SQL,
    'a.after.txt': INDEX,
    'b.after.txt': BITMAP,
  });
  expect((await check()).queries.map(({ hints }) => hints[0]?.verdict)).toEqual(['satisfied', 'ignored']);
});

test("lint passes over an earlier run's report in the folder", () => {
  repository({ 'q.sql': 'SELECT l.a /*+ SeqScan(l) */ FROM loans l' });
  const lint = () => cli('lint . --dialect postgres --engine-version 15 --report json=hints.json');
  expect([lint(), lint()]).toMatchObject(Array(2).fill({ status: 1, stdout: expect.not.stringContaining('be read') }));
});

test("ref() names a table, so a hint's unknown name fails", () => {
  repository({
    'm.sql':
      "{{ config() }} SELECT /*+ LEADING(s x) */ 1 FROM {{ ref('sales') }} s JOIN {{ source('a', 'b') }} ON true",
  });
  expect(cli('lint m.sql --dialect doris').status).toBe(1);
});
