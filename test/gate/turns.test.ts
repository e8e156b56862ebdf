import { expect, test } from 'vitest';
import { takingTurns } from '../../src/gate/turns.js';

const LARGE = 'x'.repeat(100_000);

/** Each task reads its text, and then takes two steps. */
async function stepsTaken(texts: Record<string, string>, taken: string[] = [], throwIfStopped = () => {}) {
  function* steps(name: string) {
    taken.push(`${name}1`);
    yield;
    taken.push(`${name}2`);
    return name;
  }
  const results = await takingTurns(
    Object.keys(texts),
    async (name, turn) => {
      await turn.pass(texts[name]);
      return turn.takes(steps(name));
    },
    throwIfStopped,
  );
  expect(results).toEqual(Object.keys(texts));
  return taken.join(' ');
}

test.each([
  ['small tasks take each step together', { a: '', b: '', c: '' }, 'a1 b1 c1 a2 b2 c2'],
  ['a large one runs through alone', { a: '', b: LARGE, c: '' }, 'b1 b2 a1 c1 a2 c2'],
  ['two large ones never overlap', { a: LARGE, b: LARGE }, 'a1 a2 b1 b2'],
  ['a task alone does not wait', { a: '' }, 'a1 a2'],
  ['no task', {}, ''],
])('%s', async (_name, texts, want) => expect(await stepsTaken(texts)).toBe(want));

test('a signal gets in between the steps of a large task', async () => {
  const [controller, taken] = [new AbortController(), []];
  setImmediate(() => controller.abort());
  const running = stepsTaken({ a: LARGE, b: '' }, taken, () => controller.signal.throwIfAborted());
  await expect(running).rejects.toMatchObject({ name: 'AbortError' });
  expect(taken).toEqual(['a1']);
});
