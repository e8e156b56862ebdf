import MarkdownIt from 'markdown-it';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import {
  BITMAP,
  baselines,
  CONFIG,
  changed,
  cli,
  EXAMPLE,
  INDEX,
  ONE_QUERY,
  read,
  repository,
  SEQ,
  SQL,
  write,
} from './repository.js';

const QUERY = 'sql/loans/by-member.sql';
const CHANGE = 'l: index scan using loans_member_idx → seq scan';

function elementsOf(xml: string) {
  const elements: Record<string, string>[] = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return elements;
}

test('the example repository passes as it is', async () => {
  const { summary } = await check({ config: `${EXAMPLE}/hintcheck.yaml` });
  expect(summary).toMatchObject({ queries: 7, passed: 7, lintOnly: 3, accepted: 1 });
});

test('init, update, pass, a regression and its reports', () => {
  repository({ 'hintcheck.yaml': null, '.hintcheck': null }, EXAMPLE);
  expect(cli('check')).toMatchObject({ status: 2, stderr: expect.stringContaining('hintcheck init') });
  expect(cli('init')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('6 files for postgres, 3 with a captured plan'),
  });
  expect(read('hintcheck.yaml')).toBe(
    'dialect: postgres\nqueries:\n  - app/**/*.py\n  - mappers/**/*.xml\n  - sql/**/*.sql\n',
  );
  expect(cli('init').status).toBe(2);

  expect(cli('check')).toMatchObject({ status: 1, stdout: expect.stringContaining('no baseline yet') });
  expect(cli('check --update')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/accepted.*IndexScan\(members\)/s),
  });
  expect(cli('check')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^All 7 queries passed; 3 lint only, 1 accepted failure/),
    stderr: '',
  });

  write({ 'sql/loans/by-member.after.txt': SEQ });
  const formats = ['json', 'junit', 'sarif', 'github', 'markdown', 'html'];
  const run = cli(['check', ...formats.flatMap((format) => ['--report', `${format}=out/${format}`])]);
  expect(run).toMatchObject({ status: 1, stdout: expect.stringMatching(/^1 of 7 queries failed/) });
  for (const text of [run.stdout, ...formats.map((format) => read(`out/${format}`).replaceAll('\\_', '_'))])
    expect(text).toContain(CHANGE);
  for (const format of formats.slice(0, -1)) expect(read(`out/${format}`)).not.toContain('417');

  expect(JSON.parse(read('out/json'))).toMatchObject({
    schemaVersion: 2,
    summary: { failed: 1, sinceBaseline: { nowIgnored: 1 } },
  });
  const junit = elementsOf(read('out/junit'));
  expect(junit[0]).toMatchObject({ tests: '7', failures: '1', errors: '0' });
  expect(junit).toContainEqual(expect.objectContaining({ tag: 'testcase', name: QUERY, file: QUERY, line: '1' }));
  expect(JSON.parse(read('out/sarif')).runs[0].results).toContainEqual(
    expect.objectContaining({
      ruleId: 'plan-changed',
      level: 'error',
      locations: [{ physicalLocation: { artifactLocation: { uri: QUERY }, region: { startLine: 1, startColumn: 5 } } }],
    }),
  );
  expect(read('out/github')).toContain(`::error file=${QUERY},line=1,`);
  expect(new MarkdownIt().render(read('out/markdown'))).toContain(`<h4>${QUERY}</h4>`);
  expect(read('out/html')).toContain('Seq Scan on loans l');
  expect(read('out/html').match(/(?<=role="tree" aria-label=")\w+/g)).toEqual(['Before', 'After']);
  expect(read('out/json')).not.toContain('"trees"');

  const before = baselines();
  expect(cli('check --update')).toMatchObject({ status: 0, stdout: expect.stringContaining(CHANGE) });
  expect(baselines()).toEqual({ ...before, [`${QUERY}.yaml`]: expect.stringContaining('    l: {method: seq}\n') });
  expect(cli('check').status).toBe(0);
});

test('after an upgrade it says what has become of each hint', async () => {
  const names = ['needed', 'redundant', 'ignored', 'error'];
  const files = names.flatMap((name) => [
    [`sql/${name}.sql`, SQL],
    [`sql/${name}.before.txt`, BITMAP],
    [`sql/${name}.after.txt`, INDEX],
  ]);
  const changes = {
    'sql/redundant.before.txt': INDEX,
    'sql/ignored.after.txt': BITMAP,
    'sql/error.after.txt': 'ERROR:  invalid input syntax for type integer: "hunter2"\n',
  };
  await changed({ ...changes, 'hintcheck.yaml': CONFIG.replace('15', '17') }, Object.fromEntries(files));
  const { stdout } = cli('check --report markdown=- --report json=- --report sarif=-');
  expect(stdout).toContain('Hints since the upgrade (15 → 17)');
  expect(stdout).toContain('2 still needed, 1 now redundant, 1 now ignored, 1 now an error');
  expect(stdout).toMatch(/now redundant +IndexScan\(l loans_member_idx\).*sql\/redundant.sql:1:5/);
  expect(stdout).not.toContain('hunter2');
});

test('after an upgrade it also counts a hint that was redundant already', async () => {
  const idle = { 'sql/idle.sql': SQL, 'sql/idle.before.txt': INDEX, 'sql/idle.after.txt': INDEX };
  await changed({ 'hintcheck.yaml': CONFIG.replace('15', '17') }, idle);
  expect(cli('check').stdout).toMatch(/in all +1 still needed, 1 still redundant\n\n/);
});

test.each([
  ['check --changed -', '', 0, 'No query was selected'],
  ['check --changed -', 'README.md\r\nsql/q.after.txt\r\n', 1, '1 query failed'],
  ['check --changed -', 'a b\0sql/q.sql\0', 1, '1 query failed'],
  ['check --changed -', '"sql/\\303\\251.sql"\n', 2, 'pass -z'],
  ['check --changed gone.txt', '', 2, 'gone.txt'],
  ['check README.md', '', 0, 'No query was selected'],
  ['check --shard 2/2', '', 0, 'No query was selected'],
  ['check --shard 0/2', '', 2, 'counts from 1'],
  ['check --shard two', '', 2, 'such as 2/4'],
  ['check --config gone.yaml', '', 2, 'gone.yaml: cannot be read'],
  ['check --output sql/q.sql', '', 2, 'would overwrite'],
])('%s with %j', (args, input, status, message) => {
  repository({ ...ONE_QUERY, 'README.md': '' });
  const run = cli(args, input);
  expect([run.status, run.stdout + run.stderr]).toEqual([status, expect.stringContaining(message)]);
});

test('could not check outranks a failure', async () => {
  await changed({ 'sql/q.after.txt': SEQ, 'sql/r.sql': SQL, 'sql/r.after.txt': 'no plan' });
  expect(cli('check')).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/^1 of 2 queries failed, 1 could not be checked/),
  });
});

test('--redact masks the page and the JSON', async () => {
  await changed({ 'sql/q.after.txt': SEQ }, { 'sql/q.sql': SQL.replace('*/', "Set(application_name 'hunter2') */") });
  const args = 'check --format html --report json=-';
  expect(cli(args).stdout).toMatch(/member_id = 417.*hunter2/s);
  expect(cli(`${args} --redact`).stdout).not.toMatch(/member_id = 417|hunter2/);
});

test('a folder above the config selects its queries, and a mistyped path is refused', () => {
  repository({
    'db/hintcheck.yaml': 'dialect: postgres\nqueries: q.sql',
    'db/q.sql': '/*+ SeqScan(t) */ SELECT 1 FROM t u',
  });
  expect(cli('check -c db/hintcheck.yaml .').status).toBe(1);
  expect(cli('check -c db/hintcheck.yaml bd')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('bd does not exist'),
  });
  expect(cli('check -c db/hintcheck.yaml --changed -', 'deleted.sql\n').status).toBe(0);
});

test("--changed takes git's names in a folder below the top of the repository", () => {
  repository({
    ...Object.fromEntries(Object.entries(ONE_QUERY).map(([name, text]) => [`db/${name}`, text])),
    '.git': '',
  });
  process.chdir('db');
  expect(cli('check --changed -', 'db/sql/q.sql\n').status).toBe(1);
});
