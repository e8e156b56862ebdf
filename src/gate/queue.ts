import { setImmediate } from 'node:timers/promises';
import { type CheckedFile, checkFile } from './check-file.js';
import type { Run } from './run.js';
import { takingTurns } from './turns.js';
import type { CheckOptions } from './types.js';

/** Files that are dealt out a group at a time, to any thread that has the queue. */
export interface Queue {
  readonly files: readonly string[];
  readonly groupSize: number;
  /** How many files have been dealt, in shared memory. */
  readonly dealt: Int32Array;
}

/** The outcome for the queue's files from index `start` on. */
export interface CheckedGroup {
  readonly start: number;
  readonly checked: readonly CheckedFile[];
}

export function queueOf(files: readonly string[], groupSize: number): Queue {
  return { files, groupSize, dealt: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
}

export async function workThrough(
  { files, groupSize, dealt }: Queue,
  run: Run,
  deliver: (group: CheckedGroup) => void,
  signal?: AbortSignal,
): Promise<void> {
  const deal = (): number => Atomics.add(dealt, 0, groupSize);
  for (let start = deal(); start < files.length; start = deal()) {
    // Files are read without waiting, so nothing else would let a signal or a thread's message in.
    await setImmediate();
    const group = files.slice(start, start + groupSize);
    deliver({ start, checked: await takingTurns(group, (file, turn) => checkFile(file, run, turn), signal) });
  }
}

/** The outcomes in the queue's order, from the workers that `start` sets going. */
export async function gathered(
  queue: Queue,
  { onProgress }: CheckOptions,
  start: (deliver: (group: CheckedGroup) => void) => Promise<unknown>[],
): Promise<CheckedFile[]> {
  const total = queue.files.length;
  const outcomes = new Array<CheckedFile>(total);
  let done = 0;
  const workers = start((group) => {
    for (const [index, checked] of group.checked.entries()) {
      outcomes[group.start + index] = checked;
      done++;
      onProgress?.(done, total);
    }
  });
  await Promise.all(workers).finally(() => {
    // After a failure no more is dealt, and the groups under way are finished.
    Atomics.store(queue.dealt, 0, total);
    return Promise.allSettled(workers);
  });
  // A gate must not pass on the files that happened to come back.
  if (done < total) throw new Error(`only ${done} of ${total} files were checked`);
  return outcomes;
}
