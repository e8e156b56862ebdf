import type { CatalogIndex } from '../../catalog/types.js';
import type { Demand } from '../../hints/demands.js';
import type { Leaf } from '../../plan/skeleton.js';
import type { ScanMethod } from '../../plan/types.js';
import type { Move } from '../choices.js';
import type { SearchPosition } from './position.js';

const BY_INDEX: readonly (readonly [ScanMethod, odds: number])[] = [
  ['index', 1],
  ['bitmap', 0.8],
  ['index-only', 0.5],
];

/** Each other way to read each table, in subplans too. */
export function scanMoves(position: SearchPosition): Move[] {
  const { view, shareOf } = position;
  return view.skeleton.leaves.flatMap((leaf) => {
    const [scan] = leaf.scans;
    if (!scan) return [];
    const relation = view.nameOf(leaf);
    const asking = (demand: Demand, odds: number): Move => ({ add: [{ demand }], promise: odds * shareOf(leaf) });
    const scanning = (method: ScanMethod, indexes: string[], odds: number, negated = false): Move =>
      asking({ kind: 'scan', relation, method, negated, indexes, regexp: false }, odds);
    const indexes = indexesOf(leaf, position);
    const others = BY_INDEX.filter(([method]) => method !== scan.method);
    return [
      scanning(scan.method, [], 0.9, true),
      ...(scan.method === 'seq' ? [] : [scanning('seq', [], 0.7)]),
      ...others.map(([method, odds]) => scanning(method, [], odds)),
      ...indexes.flatMap(({ index, odds: fit }) =>
        (scan.indexes.includes(index.name) ? others : BY_INDEX).map(([method, odds]) =>
          scanning(method, [index.name], 0.9 * odds * fit),
        ),
      ),
      asking({ kind: 'parallel', relation, workers: scan.parallel ? 0 : 2, hard: true }, 0.15),
    ];
  });
}

/** The table's indexes whose first key the statement mentions. Those that fit the scan's own conditions go first. */
function indexesOf(leaf: Leaf, { view }: SearchPosition): { index: CatalogIndex; odds: number }[] {
  const relationsCalled = (name = '') => view.catalog?.relations.get(name)?.filter((one) => one.kind !== 'view') ?? [];
  const scanned = relationsCalled(leaf.scans[0]?.table);
  const tables = scanned.flatMap((table) => (leaf.partitioned && table.parent ? relationsCalled(table.parent) : table));
  const filtered = wordsIn(leaf.scans.flatMap((scan) => view.conditions(scan).filters));
  const written = wordsIn(view.statement?.tokens.map(({ text }) => text) ?? []);
  return tables
    .flatMap(({ indexes }) => indexes)
    .flatMap((index) => {
      const key = [...wordsIn(index.keys.slice(0, 1))];
      if (key.some((word) => filtered.has(word))) return { index, odds: 1 };
      // A view's joins and orderings are not in the statement.
      const isInView = !view.statement?.named.has(leaf.name);
      return isInView || key.some((word) => written.has(word)) ? { index, odds: 0.5 } : [];
    });
}

export function wordsIn(texts: readonly string[]): Set<string> {
  return new Set(texts.flatMap((text) => text.toLowerCase().match(/[\p{L}\d_$]+/gu) ?? []));
}
