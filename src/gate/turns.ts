import { setImmediate } from 'node:timers/promises';
import type { Steps } from '../steps.js';

/** A task's place among those that it takes turns with. */
export interface Turn {
  /** Lets the others catch up, unless the texts that the task has `read` are too large to be in memory with theirs. */
  pass(...read: (string | undefined)[]): Promise<void>;
  /** Passes after each step. */
  takes<T>(steps: Steps<T>): Promise<T>;
}

/** In characters. What is read from a text takes up to 150 times its size. */
const MOST_HELD_WHILE_WAITING = 50_000;

/**
 * Runs one task at a time, each up to its next `pass`. The code that checks a query is larger than a processor's
 * cache, but that of one step is not, so small queries take a third less time when they take each step together.
 * When a task throws, the others get no further turn.
 */
export function takingTurns<T, R>(
  items: readonly T[],
  work: (item: T, turn: Turn) => Promise<R>,
  throwIfStopped: () => void,
): Promise<R[]> {
  const waiting: (() => void)[] = [];
  const wait = (): Promise<void> => new Promise((resume) => waiting.push(resume));
  const wakeNext = (): void => waiting.shift()?.();

  function newTurn(): Turn {
    let held = 0;
    function pass(...read: (string | undefined)[]): Promise<void> {
      throwIfStopped();
      for (const text of read) held += text?.length ?? 0;
      // A large task keeps its turn, but lets a signal in.
      if (held > MOST_HELD_WHILE_WAITING) return setImmediate();
      const resumed = wait();
      wakeNext();
      return resumed;
    }
    async function takes<S>(steps: Steps<S>): Promise<S> {
      let step = steps.next();
      for (; !step.done; step = steps.next()) await pass();
      return step.value;
    }
    return { pass, takes };
  }

  const results = items.map(async (item) => {
    await wait();
    const result = await work(item, newTurn());
    wakeNext();
    return result;
  });
  wakeNext();
  return Promise.all(results);
}
