import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commands } from '../../src/commands/index.js';
import { inProject, sample, sandbox } from './sandbox.js';

test.each([
  ['verify before.txt after.txt --sql query.sql', 0, /^The hint took effect .*\n\n✔ effective +NestLoop\(l b\)/],
  ['verify after.txt --sql query.sql', 0, /^The hint holds in the plan/],
  ['verify before.txt --sql query.sql', 1, /^The hint was ignored/],
  ['verify --hint SeqScan(l) before.txt after.txt', 0, /^The hint changed nothing/],
  ['verify --hint SeqScan(l) before.txt after.txt --strict', 1, /^The hint changed nothing/],
  ['verify before.txt after.txt', 0, /none was verified[\s\S]*would account for this:\n.*\w\(/],
  ['verify before.txt before.txt', 1, /^The plans make the same decisions/],
  ['verify before.txt after.txt --tree', 0, /before: before\.txt +│ after: after\.txt/],
  ['diff before.txt after.txt', 1, /hash join → nested loop/],
  ['diff after.txt after.txt', 0, /^The plans make the same decisions/],
  ['analyze before.txt', 0, /^No findings[\s\S]*└ Seq scan on books b +est\. 1,000/],
  ['pin after.txt', 0, /^\/\*\+[\s\S]*IndexScan\(b books_pkey\)[\s\S]*\*\/\n$/],
  ['pin before.txt --sql query.sql', 0, /^\/\*\+[\s\S]*HashJoin[\s\S]*SELECT \* FROM loans/],
  ['lint query.sql', 0, /^No faults/],
  ['lint query.sql faulty.sql', 1, /faulty\.sql:1:5\n[\s\S]*\^{14}\n +fix: SeqScan\(l\)/],
])('%s exits %i', (args, status, output) => {
  const run = sandbox().run(`${args} --dialect postgres`);
  expect(run.stdout).toMatch(output);
  expect(run.status).toBe(status);
});

test.each([
  'hintcheck verify before.txt - --sql query.sql < after.txt',
  'cat query.sql | hintcheck verify before.txt after.txt --sql -',
  'hintcheck verify <(cat before.txt) <(cat after.txt) --sql <(cat query.sql)',
  'mkfifo pipe; cat after.txt > pipe & hintcheck verify before.txt pipe --sql query.sql',
  '(cat before.txt; echo; cat after.txt) | hintcheck verify - --sql query.sql',
])('reads %s', (script) => {
  expect(sandbox().bash(script).stdout).toMatch(/^The hint took effect/);
});

test('reads what PowerShell saves', () => {
  const box = sandbox({ 'after.txt': Buffer.from(`\ufeff${sample('after.txt').replaceAll('\n', '\r\n')}`, 'utf16le') });
  expect(box.run('verify before.txt after.txt --sql query.sql').stdout).toMatch(/^The hint took effect/);
});

test('writes several formats in one run', () => {
  const box = sandbox();
  const run = box.run('verify before.txt --sql query.sql -f json --report junit=out/a.xml --report html=a.html');
  expect(JSON.parse(run.stdout)).toMatchObject({ schemaVersion: 1, hints: [{ verdict: 'ignored' }] });
  expect(String(box.read('out/a.xml'))).toContain('failures="1"');
  expect(String(box.read('a.html'))).toContain('Seq scan on books b');
  expect(run.status).toBe(1);
});

test.each([
  'verify before.txt after.txt --sql',
  'diff before.txt after.txt --sql',
  'analyze after.txt --sql',
  'pin after.txt --sql',
])('%s query.sql --redact leaves no literal in any format', (command) => {
  const args = `${command} query.sql --report html=- --report json=- --report markdown=-`;
  expect(sandbox().run(args).stdout).toContain('hunter2');
  expect(sandbox().run(`${args} --redact`).stdout).not.toContain('hunter2');
});

const examples = Object.values(commands)
  .flatMap((command) => command.examples)
  .map((example) => (typeof example === 'string' ? example : example.command))
  .filter((command) => command.includes('fixtures/'));

test.each(examples)('the example in --help runs: %s', (example) => {
  const box = sandbox();
  cpSync(inProject('fixtures'), box.path('fixtures'), { recursive: true });
  const { status, stdout, stderr } = box.bash(example);
  expect(stdout + stderr).toMatch(/\((?:PostgreSQL|Hologres|Cloudberry|Doris|StarRocks)\)/);
  expect(status).toBeLessThan(2);
});
