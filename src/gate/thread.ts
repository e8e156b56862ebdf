// The script of the threads that threads.ts starts.
import { parentPort, workerData } from 'node:worker_threads';
import { workThrough } from './queue.js';
import { runOnCaptures } from './run.js';
import type { Assignment } from './threads.js';

const { config, scope, queue }: Assignment = workerData;
// The main thread has found any fault of the config, so no line of it is asked for.
const run = runOnCaptures({ ...config, lineOf: () => 1 }, scope);
await workThrough(queue, run, (group) => parentPort?.postMessage(group));
