// The script of the threads that threads.ts starts.
import { parentPort, workerData } from 'node:worker_threads';
import { workThrough } from './queue.js';
import { runOnCaptures } from './run.js';
import type { ThreadData } from './threads.js';

const { scope, queue }: ThreadData = workerData;
await workThrough(queue, runOnCaptures(scope), (group) => parentPort?.postMessage(group));
