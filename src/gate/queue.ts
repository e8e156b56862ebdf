import { setImmediate } from 'node:timers/promises';
import { HintcheckError } from '../errors.js';
import { type CheckedFile, checkFile } from './check-file.js';
import type { GateRun } from './run.js';
import type { CheckOptions } from './types.js';

/** Files that are dealt out a group at a time, to any thread that has the queue. */
export interface Queue {
  readonly files: readonly string[];
  readonly groupSize: number;
  /** How many files have been dealt, in shared memory. */
  readonly dealt: Int32Array;
  /** 1 once the run is to stop, in shared memory. */
  readonly stopped: Int32Array;
}

/** The outcome for the queue's files from index `start` on. */
export interface CheckedGroup {
  readonly start: number;
  readonly checked: readonly CheckedFile[];
}

export function queueOf(files: readonly string[], groupSize: number): Queue {
  const shared = (): Int32Array => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  return { files, groupSize, dealt: shared(), stopped: shared() };
}

export async function workThrough(queue: Queue, run: GateRun, deliver: (group: CheckedGroup) => void): Promise<void> {
  const { files, groupSize, dealt, stopped } = queue;
  const deal = (): number => Atomics.add(dealt, 0, groupSize);
  for (let start = deal(); start < files.length; start = deal()) {
    // Files are read without waiting, so nothing else would let a signal or a thread's message in.
    await setImmediate();
    if (Atomics.load(stopped, 0)) throw interruption();
    // Side by side they take each step together, which keeps that step's code in the processor's cache.
    const checked = await Promise.all(files.slice(start, start + groupSize).map((file) => checkFile(file, run)));
    deliver({ start, checked });
  }
}

/** The outcomes in the queue's order, from the workers that `start` sets going. One failure stops them all. */
export async function gathered(
  queue: Queue,
  { onProgress, signal }: CheckOptions,
  start: (deliver: (group: CheckedGroup) => void) => Promise<unknown>[],
): Promise<CheckedFile[]> {
  if (signal?.aborted) throw interruption();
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
  const stop = (): number => Atomics.store(queue.stopped, 0, 1);
  signal?.addEventListener('abort', stop);
  try {
    await Promise.all(workers);
  } catch (error) {
    stop();
    await Promise.allSettled(workers);
    // A thread's error arrives without its class.
    throw signal?.aborted ? interruption() : error;
  } finally {
    signal?.removeEventListener('abort', stop);
  }
  // A gate must not pass on the files that happened to come back.
  if (done < total) throw new Error(`only ${done} of ${total} files were checked`);
  return outcomes;
}

function interruption(): HintcheckError {
  return new HintcheckError('interrupted', 'the check was interrupted');
}
