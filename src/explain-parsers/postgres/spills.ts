import type { Facts } from '../../plan/facts.js';

const SPILLS = [
  /Sort Methods?(?: Used)?: [\w ,-]{0,60}external/,
  /Batches: (?:[2-9]|1\d)/,
  /disk usage: [1-9]/i,
  /Storage: Disk/,
  /Workfile(?:: \(| Spilling: )[1-9]/,
  /^Work_mem wanted:/,
  /bytes to (?:inner|outer) workfile|Overflow batch \d|\b[1-9]\d* (?:overflows|spill groups|spill partitions)/,
];
/** Greenplum 7 prints `Work_mem wanted` beside this too. */
const NO_SEGMENT_SPILLS = /Workfile(?:: \(| Spilling: )0/;

const BATCHES = /Batches: (?<figure>\d+)/;
const KB_IN_MEMORY = /Memory Usage: (?<figure>\d+)/;
const KB_ON_DISK = /(?:Disk|Disk Usage|Sort Space Used|Maximum Storage): (?<figure>\d+)/;
/** Rows are packed on disk, and have a header and a pointer each in memory. */
const GROWTH_IN_MEMORY = 4;

export function spillFacts(details: readonly string[]): Pick<Facts, 'spilled' | 'wantedBytes'> {
  // A quote marks the user's own text.
  const own = details.filter((detail) => !/['"]/.test(detail));
  if (!own.some((detail) => SPILLS.some((pattern) => pattern.test(detail)))) return {};
  if (own.some((detail) => NO_SEGMENT_SPILLS.test(detail))) return {};
  const most = (pattern: RegExp): number =>
    own.reduce((found, detail) => Math.max(found, Number(pattern.exec(detail)?.groups?.figure ?? 0)), 0);
  const [memory, disk] = [most(KB_IN_MEMORY), most(KB_ON_DISK)];
  const wanted = disk > 0 ? memory + disk * GROWTH_IN_MEMORY : memory * most(BATCHES);
  return wanted > 0 ? { spilled: true, wantedBytes: wanted * 1024 } : { spilled: true };
}
