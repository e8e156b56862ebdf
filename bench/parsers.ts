import { largeQuery, PRINTERS } from '../test/explain-parsers/mpp-printer.js';
import { framings, pastes } from '../test/input/framings.js';
import { capturedPlan, generatedPair } from './large-plans.js';
import { library, medians, printTable } from './measure.js';
import { WORKLOADS } from './workloads.js';

const CHAINS = 300;
const BRANCHES = 8000;
/** A GRAPH is as wide as all its branches together. */
const CHAINS_OF_A_GRAPH = 10;

/** Time for each byte, against that of the first text. */
function printSpeeds(title: string, texts: Readonly<Record<string, string | undefined>>): void {
  const present = Object.entries(texts).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const times = medians(
    present.map(
      ([, text]) =>
        () =>
          library.parsePlan(text),
    ),
    7,
    3,
  );
  const speeds = present.map(([, text], index) => Buffer.byteLength(text) / 1000 / (times[index] ?? 0));
  const rows = present.map(([name, text], index) => [
    name,
    Buffer.byteLength(text) / 1e6,
    speeds[index] ?? 0,
    (speeds[0] ?? 0) / (speeds[index] ?? 0),
  ]);
  printTable(title, ['text', 'MB', 'MB/s', 'time a byte, against the first'], rows);
}

function wide(dialect: 'postgres' | 'hologres' | 'cloudberry'): string | undefined {
  return WORKLOADS['wide (branches)']?.make(dialect, BRANCHES).after;
}

export function parsers(): void {
  const printed = Object.entries(PRINTERS).map(([name, { form, print }]) => [
    name,
    print(largeQuery(form === 'doris-graph' ? CHAINS_OF_A_GRAPH : CHAINS)).join('\n'),
  ]);
  printSpeeds('Parsers', {
    'PostgreSQL, captured ANALYZE and VERBOSE': capturedPlan('postgres-1m-after'),
    PostgreSQL: wide('postgres'),
    Hologres: wide('hologres'),
    Cloudberry: wide('cloudberry'),
    ...Object.fromEntries(printed),
    'StarRocks, captured': capturedPlan('starrocks-deep-join'),
  });
}

export function clients(): void {
  const plan = generatedPair(2).after;
  const lines = { psql: plan.split('\n'), mysql: PRINTERS['StarRocks fragments'].print(largeQuery(CHAINS)) };
  const framed = Object.entries(framings).map(([name, { client, print }]) => [
    name,
    print(lines[client === 'mysql' ? 'mysql' : 'psql']),
  ]);
  const pasted = Object.entries(pastes).map(([name, paste]) => [name, paste(plan)]);
  printSpeeds('Framings', Object.fromEntries([...framed, ...pasted]));
}
