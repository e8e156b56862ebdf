import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { withPatchFor } from '../../src/cli/prune-patch.js';
import { textOf } from '../../src/files/read.js';
import type { RunResult } from '../../src/index.js';
import { sandbox } from './sandbox.js';

const HINT = '/*+ SeqScan(t) */ ';
const NEAR = `${HINT}SELECT 'café' FROM t\r\n`;

async function pruning(bytes: Buffer, encoding?: string) {
  const box = sandbox({ 'q.sql': bytes });
  const [name, text] = [relative('.', box.path('q.sql')), await textOf(bytes, encoding)];
  const result = {
    warnings: [],
    pruned: { sql: text.replace(HINT, ''), patch: 'of the text' },
  } as unknown as RunResult;
  const { pruned, warnings } = await withPatchFor({ name, text }, result, encoding);
  return { box, warnings, patch: pruned?.patch.replace(/^(--- a|\+\+\+ b)\/.*/gm, '$1/q.sql') };
}

test.each<[string, string, BufferEncoding]>([
  ['UTF-8', NEAR, 'utf8'],
  ['UTF-8 with a byte order mark', `\ufeff${NEAR}`, 'utf8'],
  ['Latin-1', NEAR, 'latin1'],
])('the patch applies to %s', async (_, text, encoding) => {
  const { box, patch } = await pruning(Buffer.from(text, encoding), encoding === 'utf8' ? undefined : encoding);
  expect(box.spawn('git', ['apply'], Buffer.from(patch, encoding)).status).toBe(0);
  expect(box.read('q.sql')).toEqual(Buffer.from(text.replace(HINT, ''), encoding));
});

test('a warning stands in for a patch to UTF-16, which would not apply', async () => {
  const pruned = await pruning(Buffer.from(`\ufeff${NEAR}`, 'utf16le'));
  expect(pruned).toMatchObject({ patch: '', warnings: [{ code: 'not-utf8' }] });
});
