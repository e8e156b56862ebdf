import { existsSync, readFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { GATE_ERRORS, GATE_RULES } from '../../src/gate/codes.js';
import { configSchema } from '../../src/gate/config/schema.js';
import { check } from '../../src/gate/index.js';
import { init } from '../../src/gate/init.js';
import { inProject } from '../cli/sandbox.js';
import { CONFIG, changed, INDEX, issues, ONE_QUERY, read, repository, SQL } from './repository.js';

test('the JSON Schema is in step; `vitest -u` writes it anew', async () => {
  const schema = { ...toJsonSchema(configSchema, { ignoreActions: ['check'] }), title: 'hintcheck.yaml' };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(inProject('hintcheck.schema.json'));
});

test('docs/ci.md names every key and every code of the gate', () => {
  const docs = readFileSync(inProject('docs/ci.md'), 'utf8');
  const names = Object.keys({ ...configSchema.entries, ...GATE_RULES, ...GATE_ERRORS }).filter(
    (name) => name !== '$schema',
  );
  expect(names.filter((name) => !docs.includes(`\`${name}\``))).toEqual([]);
});

test.each([
  ['dialect: postgres\nquerys: [a]', 2, '"querys" is no key here; did you mean "queries"?'],
  [`${CONFIG}engine-version: 3`, 5, 'did you mean "engineVersion"?'],
  [`${CONFIG}colour: on`, 5, /"colour" is no key here; the nearest is "\w+"/],
  [
    `${CONFIG}rules:\n  spill: off\n  other-scna: off`,
    7,
    '"rules.other-scna" is no key here; did you mean "other-scan"?',
  ],
  [
    `${CONFIG}overrides:\n  - files: sql/q.sql\n    expects: x`,
    7,
    '"overrides[0].expects" is no key here; did you mean "expect"?',
  ],
  [`${CONFIG}rules:\n  spill: eror`, 6, '"rules.spill" cannot be "eror"; did you mean "error"?'],
  [`${CONFIG}rules:\n  plan-looks-worse: error`, 6, 'cannot be "error"'],
  ['queries: [a]\ndialect: postgresql', 2, 'did you mean "postgres"?'],
  ['queries: [a]', 1, '"dialect" is missing'],
  ['dialect: doris\nqueries: 7', 2, '"queries" must be text or a list'],
  ['dialect: doris\nqueries: []', 2, '"queries" is empty'],
  ['- a', 1, /the file must be a mapping/],
  ['dialect: doris\nqueries:\n  - **/*.sql', 3, 'single quotes'],
  ['dialect: doris\nqueries:\n  - a\n  - !b/*.sql', 4, 'single quotes'],
  [`${CONFIG}dialect: doris`, 5, 'must be unique'],
  [`${CONFIG}maxCostGrowth: 0.5`, 5, 'must be at least 1'],
  [`${CONFIG}overrides: [{ files: '**', parameters: { id: 7 } }]`, 5, 'a named case of values, as in'],
  [`${CONFIG}overrides: [{ files: '**', parameters: [7] }]`, 5, 'a named case of values, as in'],
  [`${CONFIG}baselines: .`, 5, 'a folder of its own'],
  [`${CONFIG}connection:`, 5, '"connection" has no value'],
  ['dialect: doris\nqueries: elsewhere/*.sql', 2, 'matches no file'],
  [`${CONFIG}overrides:\n  - expect: x\n    files: sql/gone.sql`, 7, 'matches none of the files'],
])('%j is refused at line %d', async (text, line, message) => {
  repository({ ...ONE_QUERY, 'hintcheck.yaml': text });
  await expect(check()).rejects.toMatchObject({ code: 'bad-config', input: 'config', line });
  await expect(check()).rejects.toThrow(message);
});

test('files that hold no query are no success', async () => {
  repository({ 'hintcheck.yaml': CONFIG, 'sql/q.sql': '-- to do' });
  await expect(check()).rejects.toThrow('hold no query');
});

test('a glob that matches nothing beside one that does is a warning', async () => {
  await changed({
    'hintcheck.yaml': `${CONFIG}  - slq/*.sql\n  - '!sql/old/**'`,
    'sql/old/x.sql': '/*+ Nonsense(x) */ SELECT 1',
  });
  expect((await check()).issues).toMatchObject([{ code: 'unmatched-glob', place: { line: 5 } }]);
  expect(await issues()).toHaveLength(1);
});

test('an override for a statement that is not there is an error', async () => {
  await changed({
    'hintcheck.yaml': `${CONFIG}overrides:\n  - { files: sql/q.sql, statement: due, expect: SeqScan(l) }`,
  });
  expect(await issues()).toEqual(['unchecked bad-config']);
});

test('the config is found from a folder below it, and files are named from there', async () => {
  await changed({});
  process.chdir('sql');
  expect((await check()).queries).toMatchObject([
    { id: 'sql/q.sql', file: 'q.sql', checkedBy: 'capture', status: 'passed' },
  ]);
});

describe('narrowing a run', () => {
  const OTHERS = {
    'sql/a b/r.sql': SQL,
    'sql/a b/r.after.txt': INDEX,
    'sql/q2.sql': SQL + SQL,
    'sql/q2.2.after.txt': INDEX,
  };
  const ALL = ['sql/a b/r.sql', 'sql/q.sql', 'sql/q2.sql#1', 'sql/q2.sql#2'];
  const ids = async (options: object) => (await check(options)).queries.map(({ id }) => id);

  test.each([
    [[], []],
    [['README.md', 'sql/q.txt'], []],
    [['./sql/q.sql'], ['sql/q.sql']],
    [['SQL\\A b\\r.sql'], ['sql/a b/r.sql']],
    [['sql/q.before.txt'], ['sql/q.sql']],
    [['sql/q2.2.after.txt'], ['sql/q2.sql#1', 'sql/q2.sql#2']],
    [['.hintcheck/sql/a b/r.sql.yaml'], ['sql/a b/r.sql']],
    [['.hintcheck/sql/q2.sql@2.yaml'], ['sql/q2.sql#1', 'sql/q2.sql#2']],
    [['sql/a b/'], ['sql/a b/r.sql']],
    [['hintcheck.yaml'], ALL],
    [['.'], ALL],
  ])('the changed files %j', async (files, expected) => {
    await changed({}, OTHERS);
    expect(await ids({ files })).toEqual(expected);
  });

  test('shards cover every query and orphan once, and may be empty', async () => {
    await changed({ '.hintcheck/sql/gone.sql.yaml': '' }, OTHERS);
    const shards = [];
    for (let index = 1; index <= 5; index++) shards.push(await check({ shard: { index, total: 5 } }));
    expect(shards.flatMap(({ queries }) => queries.map(({ id }) => id))).toEqual(ALL);
    expect(shards.flatMap(({ issues }) => issues)).toHaveLength(1);
    expect(shards.at(-1)?.queries).toEqual([]);
  });
});

describe('init', () => {
  const DORIS = 'SELECT /*+ ORDERED */ * FROM a JOIN b ON a.x = b.x';
  test.each([
    [
      { 'db/x/q.sql': SQL, 'migrations/1.sql': 'SELECT 1', 'target/db/q.sql': SQL, 'pom.xml': '<project/>' },
      { dialect: 'postgres', queries: ['db/**/*.sql'] },
    ],
    [
      { 'q.sql': 'SELECT 1', 'q.after.txt': INDEX },
      { dialect: 'postgres', queries: ['*.sql'] },
    ],
    [
      { 'src (old)/m.xml': `<mapper><select id="a">${DORIS}</select></mapper>` },
      { dialect: 'doris', queries: ['src \\(old\\)/**/*.xml'] },
    ],
    [
      { 's/a.sql': DORIS, 's/b.sql': DORIS, 's/c.sql': SQL },
      { dialect: 'doris', queries: ['s/**/*.sql'], overrides: [{ files: ['s/c.sql'], dialect: 'postgres' }] },
    ],
  ])('finds %#', async (files, config) => {
    repository(files);
    await init(undefined);
    expect(parse(read('hintcheck.yaml'))).toEqual(config);
    expect((await check({ update: true })).summary).toMatchObject({ unchecked: 0, accepted: 0 });
  });

  test.each(['hintcheck.yaml', 'hintcheck.yml'])('leaves %s as it is', async (name) => {
    repository({ [name]: 'mine', 'q.sql': SQL });
    await expect(init('postgres')).rejects.toThrow('already there');
    expect(read(name)).toBe('mine');
  });

  test.each([
    [{}, 'no *.sql file'],
    [{ 'q.sql': 'SELECT 1' }, 'pass --dialect'],
  ])('writes nothing for %j', async (files, message) => {
    repository(files);
    await expect(init(undefined)).rejects.toThrow(message);
    expect(existsSync('hintcheck.yaml')).toBe(false);
  });
});
