/** How two sets that share a name relate. */
export type Overlap = 'same' | 'nested' | 'crossing';

interface RankedSet<T> {
  readonly item: T;
  readonly rank: number;
  readonly size: number;
  /** A tally of the search in progress, and 0 between searches. */
  shared: number;
}

function overlapOf(shared: number, one: number, other: number): Overlap {
  if (shared === one && shared === other) return 'same';
  return shared === one || shared === other ? 'nested' : 'crossing';
}

/** Items filed under sets of names. A search visits only the sets that share a name with it. */
export class NameSets<T> {
  readonly items: T[] = [];
  readonly #holders = new Map<string, RankedSet<T>[]>();

  add(names: ReadonlySet<string>, item: T): void {
    const entry = { item, rank: this.items.length, size: names.size, shared: 0 };
    this.items.push(item);
    for (const name of names) {
      const holders = this.#holders.get(name);
      if (holders) holders.push(entry);
      else this.#holders.set(name, [entry]);
    }
  }

  /** The items whose sets relate to `names` in one of these ways, in the order that they were added. */
  overlapping(names: ReadonlySet<string>, ways: readonly Overlap[]): T[] {
    const touched: RankedSet<T>[] = [];
    for (const name of names) {
      for (const entry of this.#holders.get(name) ?? []) if (entry.shared++ === 0) touched.push(entry);
    }
    const found = touched.filter(({ shared, size }) => ways.includes(overlapOf(shared, size, names.size)));
    for (const entry of touched) entry.shared = 0;
    return found.sort((one, other) => one.rank - other.rank).map(({ item }) => item);
  }
}
