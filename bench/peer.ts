import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { capturedPair, generatedPair } from './large-plans.js';
import { library, medians, peakMemory, printTable, saved } from './measure.js';
import { partitionwisePair } from './partitionwise.js';
import type { Pair } from './workloads.js';

const LOADER = '../shared/pev2-peer.mjs';
const PEER = 'pev2@1.21.0';
const PEER_FOLDER = 'node_modules/.cache/pev2';

async function largePairs(): Promise<{ name: string; pair: Pair }[]> {
  const ofOneTable = [1, 10].flatMap((megabytes) => {
    const captured = capturedPair(megabytes);
    const generated = { name: `generated, ${megabytes} MB`, pair: generatedPair(megabytes) };
    return captured ? [{ name: `captured, ${megabytes} MB`, pair: captured }, generated] : [generated];
  });
  return [...ofOneTable, { name: 'partition-wise, 10 MB', pair: await partitionwisePair() }];
}

async function loadPeer(): Promise<((text: string) => unknown) | undefined> {
  if (!existsSync(LOADER)) return undefined;
  if (!existsSync(`${PEER_FOLDER}/node_modules/pev2`)) {
    mkdirSync(PEER_FOLDER, { recursive: true });
    execFileSync('npm', ['install', '--silent', '--ignore-scripts', '--prefix', PEER_FOLDER, PEER]);
  }
  return (await import(pathToFileURL(resolve(LOADER)).href)).loadPev2(PEER_FOLDER);
}

export async function peer(): Promise<void> {
  const pev2 = await loadPeer();
  if (!pev2) console.log(`\nWithout ${LOADER}, pev2 is not timed.`);
  const rows = (await largePairs()).map(({ name, pair }) => {
    const tasks = [
      () => library.parsePlan(pair.after),
      () => library.verify(pair),
      () => pev2?.(pair.after),
      () => pev2?.(pair.before),
    ];
    const [parse = 0, verify = 0, peerAfter = 0, peerBefore = 0] = medians(tasks, 7, 3);
    return [name, parse, verify, ...(pev2 ? [peerAfter, peerAfter / parse, (peerAfter + peerBefore) / verify] : [])];
  });
  const head = [
    'plans',
    'parsePlan (ms)',
    'verify (ms)',
    ...(pev2 ? ['pev2 (ms)', 'parsePlan, times faster', 'verify, times faster'] : []),
  ];
  printTable('Large PostgreSQL plans', head, rows);
}

export async function memory(): Promise<void> {
  const rows = (await largePairs()).map(({ name, pair: { before, after, sql } }) => [
    name,
    peakMemory(['verify', saved('before.txt', before), saved('after.txt', after), '--sql', saved('query.sql', sql)]),
  ]);
  printTable('Peak memory of `hintcheck verify`', ['plans', 'MB'], rows);
}
