import { expect, test } from 'vitest';
import { sandbox } from './sandbox.js';

const MAPPER = '<mapper><select id="a">SELECT 1</select></mapper>';
const files = { 'hintcheck.yaml': "dialect: postgres\nqueries: [query.sql, '*.xml']", 'M.xml': MAPPER };

test.each(['M.xml', 'new.after.txt', '.hintcheck/new.sql.yaml'])('a narrowed check writes no report to %s', (name) => {
  const box = sandbox(files);
  expect(box.run(`check query.sql --report junit=${name}`).status).toBe(2);
  expect(String(box.read('M.xml'))).toBe(MAPPER);
});

test("check replaces an earlier run's report, though a glob for mappers matches it", () => {
  const box = sandbox(files);
  expect([1, 2].map(() => box.run('check --report junit=hints.xml').status)).toEqual([0, 0]);
});

test('a report and a saved plan cannot share a file', () => {
  const run = sandbox().run('run query.sql --url postgres://unused --save plans -o plans/query.after.txt');
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('saved plan') });
});

test.each(['/dev/stderr', '/dev/stdout', '/dev/fd/3', 'job.log'])('a report to %s adds to the open log', (path) => {
  const box = sandbox();
  const lint = `hintcheck lint query.sql --dialect postgres --report markdown=${path}`;
  box.bash(`{ echo earlier; ${lint}; echo later; } >job.log 2>&1 3>&1`);
  expect(String(box.read('job.log'))).toMatch(/^earlier\n.*No faults.*No faults.*later\n$/s);
});

test.each(['M.xml', 'plain.sql', 'plain.after.txt'])('lint on a folder writes no report over %s', (name) => {
  const box = sandbox({ ...files, 'plain.sql': 'SELECT 1', 'plain.after.txt': 'Result' });
  const before = String(box.read(name));
  expect(box.run(`lint . --dialect postgres --report json=${name}`).status).toBe(2);
  expect(String(box.read(name))).toBe(before);
});
