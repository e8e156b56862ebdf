import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { startProgress } from '../../src/cli/progress.js';

afterEach(() => vi.useRealTimers());

test.each([
  ['a long run on a terminal', 5000, true, true],
  ['a short run on a terminal', 50, true, false],
  ['a long run in a log', 5000, false, false],
])('%s', (_, elapsedMs, isTTY, shown) => {
  vi.useFakeTimers({ toFake: ['performance'] });
  let written = '';
  const stream = Object.assign(new PassThrough(), { isTTY }).on('data', (chunk) => {
    written += chunk;
  });
  const progress = startProgress(stream);
  vi.advanceTimersByTime(elapsedMs);
  progress.update(3, 10);
  progress.stop();
  expect(written.includes('3 of 10 files')).toBe(shown);
});
