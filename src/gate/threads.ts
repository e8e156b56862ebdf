import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { CheckedGroup, Queue } from './queue.js';
import type { Scope } from './run.js';

/** What a thread is started with. */
export interface Assignment {
  readonly configPath: string;
  readonly scope: Scope;
  readonly queue: Queue;
}

/** A thread takes about as long to start as this many files take to check. */
const FILES_A_THREAD = 250;
/** Each needs its own memory, and in a container Node 20 counts the cores of the whole host. */
const MOST_THREADS = 4;

/** Starts as many threads beside this one as the queue is worth. Each promise settles when its thread has ended. */
export function startThreads(
  script: URL,
  assignment: Assignment,
  deliver: (group: CheckedGroup) => void,
): Promise<unknown>[] {
  const worthwhile = Math.floor(assignment.queue.files.length / FILES_A_THREAD);
  const threads = Math.min(worthwhile, availableParallelism(), MOST_THREADS);
  return Array.from({ length: threads - 1 }, () =>
    once(new Worker(script, { workerData: assignment }).on('message', deliver), 'exit'),
  );
}
