import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { CheckedGroup, Queue } from './queue.js';
import type { GateScope } from './run.js';

/** What a thread is started with. */
export interface ThreadData {
  readonly scope: GateScope;
  readonly queue: Queue;
}

/** A thread takes about as long to start as this many files take to check. */
const FILES_A_THREAD = 250;
/** Each needs its own memory, and in a container Node 20 counts the cores of the whole host. */
const MOST_THREADS = 4;
/** Ample for the code, and far less address space than V8 would reserve, which `ulimit -v` may not allow. */
const CODE_MB = 32;

/** Starts as many threads beside this one as the queue is worth. Each promise settles when its thread has ended. */
export function startThreads(
  script: URL,
  workerData: ThreadData,
  deliver: (group: CheckedGroup) => void,
): Promise<unknown>[] {
  // Node's permission model allows no threads unless it is told to.
  if (process.permission?.has('worker') === false) return [];
  const worthwhile = Math.floor(workerData.queue.files.length / FILES_A_THREAD);
  const threads = Math.min(worthwhile, availableParallelism(), MOST_THREADS);
  return Array.from({ length: Math.max(0, threads - 1) }, () =>
    once(
      new Worker(script, { workerData, resourceLimits: { codeRangeSizeMb: CODE_MB } }).on('message', deliver),
      'exit',
    ),
  );
}
