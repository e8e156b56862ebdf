import { expect, test } from 'vitest';
import { decodeText } from '../../src/files/encodings.js';
import { readCaptures } from '../../src/input/index.js';
import { MAX_INPUT_SIZE } from '../../src/limits.js';

test.each([
  ['nothing', () => '', 'empty-input'],
  ['white space', () => '\ufeff \r\n\n', 'empty-input'],
  ['a NUL', () => 'Seq Scan on loans\0', 'binary-input'],
  ['too many bytes', () => 'x'.repeat(MAX_INPUT_SIZE + 1), 'limit-exceeded'],
  ['too many lines', () => 'x\n'.repeat(3_000_000), 'limit-exceeded'],
  ['too many log entries', () => `PhysicalResultSink\nUsed:${' x'.repeat(200_001)}`, 'limit-exceeded'],
])('%s is refused', (_, text, code) => {
  expect(() => readCaptures(text())).toThrow(expect.objectContaining({ name: 'HintcheckError', code }));
});

test.each(['[', '(', '"', '-', '|', 'Aa '])('a very long line of %j holds no plan', (unit) => {
  expect(readCaptures(`${unit.repeat(2_000_000)}?`)).toEqual([]);
});

test.each([
  ['UTF-8', Buffer.from('Bücher')],
  ['UTF-8 with a BOM', Buffer.from('\ufeffBücher')],
  ['UTF-16 LE', Buffer.from('\ufeffBücher', 'utf16le')],
  ['UTF-16 BE', Buffer.from('\ufeffBücher', 'utf16le').swap16()],
])('%s is decoded', (_, bytes) => {
  expect(decodeText(bytes)).toBe('Bücher');
});
