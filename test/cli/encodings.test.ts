import { expect, test } from 'vitest';
import { decoderFor, encoded } from '../../src/files/encodings.js';
import { sandbox } from './sandbox.js';

const query = (name: string, value: string) =>
  `/*+ SeqScan(${name}) */ SELECT * FROM loans l WHERE note = '${value}'\n`;

test.each([
  ['gbk', '订单'],
  ['shift_jis', '表示'],
  ['latin1', 'café €'],
])('%s is refused unless it is named, and --fix then keeps it', async (encoding, value) => {
  const bytes = Buffer.from(await encoded(query('loans', value), encoding));
  const box = sandbox({ 'q.sql': bytes });
  const refused = box.run('lint --fix q.sql --dialect postgres');
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/q.sql: is not UTF-8 .*--encoding/) });
  expect(box.read('q.sql')).toEqual(bytes);
  expect(box.run(`lint --fix q.sql --dialect postgres --encoding ${encoding}`).status).toBe(0);
  expect(box.read('q.sql')).toEqual(Buffer.from(await encoded(query('l', value), encoding)));
});

test('--fix leaves alone a file whose other bytes would change', () => {
  // GBK has two codes for the euro sign, and this is not the one that is written.
  const bytes = Buffer.from(query('loans', '\xa2\xe3'), 'latin1');
  const box = sandbox({ 'q.sql': bytes });
  const run = box.run('lint --fix q.sql --dialect postgres --encoding gbk');
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('q.sql: was not fixed') });
  expect(box.read('q.sql')).toEqual(bytes);
});

test('pin gives the statement back in its encoding', () => {
  const box = sandbox({ 'q.sql': Buffer.from("SELECT * FROM loans l WHERE note = 'café'\n", 'latin1') });
  box.run('pin after.txt --sql q.sql --encoding latin1 --output pinned.sql');
  expect(box.read('pinned.sql').toString('latin1')).toContain("'café'");
});

test('check takes the encoding from the config', () => {
  const files = { 'q.sql': Buffer.from(query('l', 'café'), 'latin1') };
  const config = 'dialect: postgres\nqueries: q.sql\n';
  expect(sandbox({ ...files, 'hintcheck.yaml': config }).run('check').status).toBe(2);
  expect(sandbox({ ...files, 'hintcheck.yaml': `${config}encoding: latin1\n` }).run('check').status).toBe(0);
});

test('a character may be split between chunks, and an unknown encoding is refused', async () => {
  const decode = await decoderFor(Buffer.of(0xb6), 'gbk');
  expect(decode(Buffer.of(0xb6), true) + decode(Buffer.of(0xa9))).toBe('订');
  await expect(decoderFor(Buffer.of(), 'klingon')).rejects.toThrow('is no encoding');
});
