import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { withPatchFor } from '../../src/cli/prune-patch.js';
import { decodeText, type RunResult } from '../../src/index.js';
import { sandbox } from './sandbox.js';

const HINT = '/*+ SeqScan(t) */ ';
const NEAR = `${HINT}SELECT 'café' FROM t\r\n`;
const FAR = `${HINT}SELECT 1\n\n\n\n\nFROM t -- café\n`;

function pruning(bytes: Buffer) {
  const box = sandbox({ 'q.sql': bytes });
  const [name, text] = [relative('.', box.path('q.sql')), decodeText(bytes)];
  const result = {
    warnings: [],
    pruned: { sql: text.replace(HINT, ''), patch: 'of the text' },
  } as unknown as RunResult;
  const { pruned, warnings } = withPatchFor({ name, text }, result);
  return { box, warnings, patch: pruned?.patch.replace(/^(--- a|\+\+\+ b)\/.*/gm, '$1/q.sql') };
}

test.each<[string, string, BufferEncoding]>([
  ['UTF-8', NEAR, 'utf8'],
  ['UTF-8 with a byte order mark', `\ufeff${NEAR}`, 'utf8'],
  ['Latin-1 that is ASCII around the hint', FAR, 'latin1'],
])('the patch applies to %s', (_, text, encoding) => {
  const { box, patch } = pruning(Buffer.from(text, encoding));
  expect(box.spawn('git', ['apply'], patch).status).toBe(0);
  expect(box.read('q.sql')).toEqual(Buffer.from(text.replace(HINT, ''), encoding));
});

test.each<[string, BufferEncoding]>([
  [NEAR, 'latin1'],
  [`\ufeff${NEAR}`, 'utf16le'],
])('a warning stands in for a patch that would not apply: %j in %s', (text, encoding) => {
  expect(pruning(Buffer.from(text, encoding))).toMatchObject({ patch: '', warnings: [{ code: 'not-utf8' }] });
});
