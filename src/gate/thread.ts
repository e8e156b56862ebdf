// The script of the threads that threads.ts starts.
import { parentPort, workerData } from 'node:worker_threads';
import { loadConfig } from './config/load.js';
import { workThrough } from './queue.js';
import { runOnCaptures } from './run.js';
import type { Assignment } from './threads.js';

const { configPath, scope, queue }: Assignment = workerData;
await workThrough(queue, runOnCaptures(await loadConfig(configPath), scope), (group) => parentPort?.postMessage(group));
