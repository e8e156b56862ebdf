import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Baseline, parseBaseline, printBaseline } from '../../src/gate/baseline/format.js';
import { baselineName, ownerOf } from '../../src/gate/baseline/names.js';
import { check } from '../../src/gate/index.js';
import { inProject } from '../cli/sandbox.js';
import { generateRepository } from './generate-repository.js';
import {
  BASELINE,
  baselines,
  CONFIG,
  changed,
  EXAMPLE,
  example,
  INDEX,
  issues,
  read,
  repository,
  SEQ,
  SQL,
  write,
} from './repository.js';

const ids = async () => (await check()).queries.map(({ id, checkedBy }) => `${id} ${checkedBy}`);

test('the same input gives the same bytes, also from a checkout with CRLF', async () => {
  repository({ '.hintcheck': null }, EXAMPLE);
  for (const name of ['sql/loans/overdue notices.sql', 'sql/loans/overdue notices.after.txt', 'mappers/BookMapper.xml'])
    write({ [name]: example(name).replaceAll('\n', '\r\n') });
  await check({ update: true });
  expect(baselines()).toEqual(baselines(`${EXAMPLE}/.hintcheck`));
});

test('a baseline holds no cost, estimate or literal', async () => {
  await changed({});
  expect(read(BASELINE).replace(/x[\da-f]{16}/g, 'HASH')).toBe(`# Written by \`hintcheck check --update\`.
format: 2
query: sql/q.sql
engine: "15"
sql: HASH
plan: HASH
hints:
  - hint: IndexScan(l loans_member_idx)
    verdict: effective
decisions:
  scan:
    l: {method: index, indexes: [loans_member_idx]}
`);
});

test('a write replaces the file whole, and one that changes nothing is not made', async () => {
  await changed({});
  write({ [BASELINE]: read(BASELINE).replaceAll('\n', '\r\n') });
  const { ino } = statSync(BASELINE);
  expect((await check({ update: true })).summary.written).toBe(0);
  write({ 'sql/q.after.txt': SEQ });
  await check({ update: true });
  expect(statSync(BASELINE).ino).not.toBe(ino);
  expect(Object.keys(baselines())).toEqual(['sql/q.sql.yaml']);
});

test('what is printed is read back, whatever the names', () => {
  const odd = fc.constantFrom(
    'null',
    'True',
    'a #b',
    'a: b',
    '1e3',
    'o#2',
    '{a b}',
    'x ',
    '<<',
    '__proto__',
    'constructor',
    'k'.repeat(1100),
  );
  const text = fc.oneof(odd, fc.string(), fc.string({ unit: 'binary' }));
  const property = fc.property(text, text, text, (key, value, hint) => {
    const baseline: Baseline = {
      query: value,
      hints: [{ hint, verdict: 'ignored' }],
      accepted: [{ code: 'other-scan', hint }],
      decisions: [{ kind: 'scan', key, choices: [{ method: 'index', indexes: [value] }], nodes: [] }],
    };
    expect(parseBaseline(printBaseline(baseline))).toEqual(baseline);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test.each([
  [{ file: 'a b/q.sql' }, 'a b/q.sql.yaml'],
  [{ file: '../../shared/q.sql' }, '%2E./%2E./shared/q.sql.yaml'],
  [{ file: 'q@2.sql', statement: 'a/../b', case: 'x:y' }, 'q%402.sql@a%2F%2E.%2Fb@x%3Ay.yaml'],
  [{ file: '100%.sql', statement: '2' }, '100%25.sql@2.yaml'],
])('%o is kept in %s', (key, name) => {
  expect(baselineName(key)).toBe(name);
  expect(ownerOf(name)).toBe(key.file);
  expect(win32.join('C:\\base', name)).toMatch(/^C:\\base\\/);
});

test('queries above the config keep their baselines beside it', async () => {
  repository({
    'ci/hintcheck.yaml': CONFIG.replace('sql/**/', '..\\my sql\\'),
    'my sql/q.sql': SQL,
    'my sql/q.after.txt': INDEX,
  });
  const config = 'ci/hintcheck.yaml';
  await check({ config, update: true });
  expect(baselines('ci/.hintcheck')).toHaveProperty(['%2E./my sql/q.sql.yaml']);
  expect((await check({ config })).queries).toMatchObject([
    { id: '../my sql/q.sql', file: 'my sql/q.sql', issues: [] },
  ]);
});

test('statements go by their names or numbers, and case does not tell names apart', async () => {
  const named = (name: string) => SQL.replace('\n', `\n-- name: ${name} :many\n`);
  const sql = `SET jit = off;\n${named('Due')}${SQL}${named('due')}`;
  repository({ 'hintcheck.yaml': CONFIG, 'sql/q.sql': sql, 'sql/q.2.after.txt': INDEX, 'sql/q.Due.after.txt': SEQ });
  expect(await ids()).toEqual(['sql/q.sql#Due capture', 'sql/q.sql#2 capture', 'sql/q.sql#due~2 lint']);
  await check({ update: true });
  write({ 'sql/q.sql': named('Due') + SQL });
  expect((await check()).issues).toMatchObject([{ place: { file: '.hintcheck/sql/q.sql@due~2.yaml' } }]);
});

test('a plan that names no statement goes to the one that it fits, or is refused', async () => {
  repository({ 'hintcheck.yaml': CONFIG, 'sql/q.sql': `SELECT * FROM books;\n${SQL}`, 'sql/q.after.txt': INDEX });
  expect(await ids()).toEqual(['sql/q.sql#1 lint', 'sql/q.sql#2 capture']);
  write({ 'sql/q.sql': SQL + SQL });
  expect(await issues()).toEqual(['unchecked several-statements', 'unchecked several-statements']);
});

test('a generated repository passes', async () => {
  generateRepository(repository({}), 30);
  await check({ update: true });
  expect((await check()).summary).toMatchObject({ passed: 30, lintOnly: 0, accepted: 0 });
});

test.each([
  ['handles it goes on', "process.once('SIGINT', () => clearTimeout(waiting));", [0, null]],
  ['does not ends', '', [null, 'SIGINT']],
])('after writing them, on Ctrl-C a program that %s', (_name, handling, want) => {
  repository();
  const program = `import { check } from '${pathToFileURL(inProject('dist/index.js'))}';
    ${handling}
    await check({ update: true });
    const waiting = setTimeout(() => process.exit(3), 10_000);
    process.kill(process.pid, 'SIGINT');`;
  const { status, signal } = spawnSync(process.execPath, ['--input-type=module', '-e', program]);
  expect([status, signal, Object.keys(baselines()).length]).toEqual([...want, 1]);
});

test('a join order is a list, which nests only where an inner side is a join', () => {
  const order = [
    [
      ['a', 'b'],
      ['c', 'd'],
    ],
    'e f',
  ];
  const long = Array.from({ length: 1500 }, (_, index) => `t${index}`).reduce((outer, inner) => [outer, inner]);
  const printed = (choices) =>
    printBaseline({ query: 'q', hints: [], accepted: [], decisions: [{ kind: 'join-order', key: 'k', choices }] });
  expect(printed([order])).toContain('k: [a, b, [c, d], "e f"]');
  expect(parseBaseline(printed(['a', order])).decisions[0].choices).toEqual(['a', order]);
  expect(printed(parseBaseline(printed([long])).decisions[0].choices)).toBe(printed([long]));
});
