import { unique } from '../collections.js';
import type { Leaf } from './skeleton.js';
import type { Distribution, JoinMethod, Movement, ScanMethod, ScanNode } from './types.js';

/** Between the values of partitions or copies that differ. */
export const MIXED = ' + ';
/** Between the values that a form of EXPLAIN leaves possible. */
export const EITHER = ' or ';
/** Between a scan's method and its indexes. */
export const USING = ' using ';

export const JOIN_WORDS: Readonly<Record<JoinMethod, string>> = {
  hash: 'hash join',
  merge: 'merge join',
  'nested-loop': 'nested loop',
};

export const DISTRIBUTION_WORDS: Readonly<Record<Distribution, string>> = {
  broadcast: 'broadcast join',
  shuffle: 'shuffle join',
  'shuffle-reused': 'reused shuffle join',
  'bucket-shuffle': 'bucket shuffle join',
  colocate: 'colocated join',
  gather: 'gathered join',
};

/** For an exchange that does not say how it moves the rows. */
export const SOMEHOW_MOVED = 'moved';

/** Only the movements that cross the network. */
export const MOVEMENT_WORDS: Readonly<Partial<Record<Movement, string>>> = {
  broadcast: 'broadcast',
  shuffle: 'redistributed',
  gather: 'gathered',
  unknown: SOMEHOW_MOVED,
};

export const SCAN_WORDS: Readonly<Record<ScanMethod, string>> = {
  seq: 'seq scan',
  index: 'index scan',
  'index-only': 'index-only scan',
  bitmap: 'bitmap scan',
  tid: 'TID scan',
  meta: 'metadata scan',
  binlog: 'binlog scan',
  other: 'scan',
};

const PARTITION_NAME = /_[a-z]*\d|_default$/i;

export function mixture(values: Iterable<string>): string {
  return unique(values).sort().join(MIXED);
}

/** How a leaf is read: `index scan using orders_pkey`. A partition's name in its index is replaced: `*_pkey`. */
export function scanWords(leaf: Leaf): string {
  if (leaf.scans.length === 0) return leaf.node.kind === 'cte-scan' ? 'CTE scan' : 'no table';
  return mixture(leaf.scans.map((scan) => accessWords(scan, leaf.scans.length > 1 || isLonePartition(scan, leaf))));
}

/** Those words without the indexes and rollups. */
export function scanMethodsIn(words: string): string {
  return mixture(words.split(MIXED).map((access) => access.split(USING)[0] ?? access));
}

/** Pruning can leave one partition, which then prints like a table with its parent's name for an alias. */
function isLonePartition({ table, alias }: ScanNode, leaf: Leaf): boolean {
  if (table === undefined || alias === undefined || table === leaf.name) return false;
  return PARTITION_NAME.test(table);
}

export function accessWords(scan: ScanNode, isPartition: boolean): string {
  const indexes = isPartition ? scan.indexes.flatMap((index) => sharedIndexName(index, scan)) : scan.indexes;
  const paths = scan.rollup === undefined || scan.rollup === scan.table ? indexes : [...indexes, scan.rollup];
  const method = SCAN_WORDS[scan.method];
  return paths.length === 0 ? method : `${method}${USING}${unique(paths).sort().join(', ')}`;
}

function sharedIndexName(index: string, { table = '' }: ScanNode): string[] {
  return index.includes(table) ? [index.replace(table, '*')] : [];
}
