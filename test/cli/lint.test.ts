import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sample, sandbox } from './sandbox.js';

const faulty = sample('faulty.sql');
const fixed = faulty.replace('SeqScan(loans)', 'SeqScan(l)');

test.each<[string, (text: string) => Buffer]>([
  ['UTF-8', (text) => Buffer.from(text)],
  ['a BOM, CRLF and no last newline', (text) => Buffer.from(`\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`)],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('--fix changes no other byte of %s', (_, encode) => {
  const box = sandbox({ 'q.sql': encode(faulty) });
  expect(box.run('lint --fix --unsafe-fixes q.sql --dialect postgres')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 fixed'),
  });
  expect(box.read('q.sql')).toEqual(encode(fixed));
});

test('--fix keeps the mode and a symbolic link', () => {
  const box = sandbox();
  chmodSync(box.path('faulty.sql'), 0o666);
  symlinkSync('faulty.sql', box.path('link.sql'));
  box.run('lint --fix --unsafe-fixes link.sql --dialect postgres');
  expect(String(box.read('faulty.sql'))).toBe(fixed);
  expect(statSync(box.path('faulty.sql')).mode & 0o777).toBe(0o666);
  expect(lstatSync(box.path('link.sql')).isSymbolicLink()).toBe(true);
});

test('one unreadable file does not stop the others', () => {
  const run = sandbox().run('lint gone.sql faulty.sql --dialect postgres --format json');
  expect(JSON.parse(run.stdout)).toMatchObject({
    hints: [{ file: 'faulty.sql', verdict: 'ignored' }],
    files: [{ file: 'gone.sql', error: { code: 'unreadable-file' } }, { file: 'faulty.sql' }],
  });
  expect(run.status).toBe(2);
});

test('--redact masks the excerpt', () => {
  const box = sandbox({ 'q.sql': "/*+ SeqScan(loans) */ SELECT 'hunter2' FROM loans l" });
  expect(box.run('lint q.sql --dialect postgres --redact').stdout).toContain("SELECT '???????'");
});

test('lint says how many fixes wait for --unsafe-fixes, which applies them', () => {
  const box = sandbox({ 'q.sql': '/*+ SeqScna(l) */ SELECT * FROM loans l' });
  expect(box.run('lint --fix q.sql --dialect postgres').stdout).toContain('1 fixable with --unsafe-fixes');
  expect(box.run('lint --unsafe-fixes q.sql --dialect postgres').status).toBe(0);
  expect(String(box.read('q.sql'))).toContain('SeqScan(l)');
});
