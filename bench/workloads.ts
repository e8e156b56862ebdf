import type { DialectName } from '../src/plan/types.js';
import { explain, join, type Sketch, scan, union } from '../test/plan/sketch.js';

export interface Pair {
  readonly before: string;
  readonly after: string;
  readonly sql: string;
}

export interface Workload {
  /** The smaller of the two sizes that are timed; the larger is ten times it. */
  readonly size: number;
  make(dialect: DialectName, size: number): Pair;
}

interface Table {
  readonly table: string;
  readonly alias: string;
  readonly filter?: string;
}

const range = (size: number): number[] => Array.from({ length: size }, (_, index) => index);
const printsAliases = (dialect: DialectName): boolean => dialect === 'postgres' || dialect === 'cloudberry';

function scanOf(dialect: DialectName, { table, alias, filter }: Table): Sketch {
  return scan(printsAliases(dialect) ? `${table} ${alias}` : table, 600, filter);
}

/** A left-deep chain. The unhinted plan has the sides of its first join the other way round. */
function chain(dialect: DialectName, tables: readonly Table[], hinted: boolean): Sketch {
  const [first, ...rest] = tables.map((table) => scanOf(dialect, table));
  return rest.reduce((outer, inner, index) => {
    const swapped = !hinted && index === 0;
    return swapped ? join(inner, outer, { key: 'id = next_id' }) : join(outer, inner, { key: 'next_id = id' });
  }, first as Sketch);
}

function orderHint(dialect: DialectName, tables: readonly Table[]): string {
  const names = tables.map(({ alias }) => alias);
  const pairs = names.reduce((outer, inner) => `(${outer} ${inner})`);
  return `Leading(${printsAliases(dialect) ? pairs : names.join(' ')})`;
}

function select(dialect: DialectName, tables: readonly Table[]): string {
  const bracket = dialect === 'starrocks' ? ' [BROADCAST]' : '';
  const from = tables.map(({ table, alias }, index) =>
    index === 0
      ? `${table} ${alias}`
      : `JOIN${bracket} ${table} ${alias} ON ${tables[index - 1]?.alias}.next_id = ${alias}.id`,
  );
  const filters = tables.flatMap(({ alias, filter }) => (filter ? [`${alias}.${filter}`] : []));
  const marker = { hologres: '/*+HINT', doris: '/*+' }[dialect as string];
  const comment = marker ? `${marker} ${orderHint(dialect, tables)} */ ` : '';
  return `SELECT ${comment}1\nFROM ${from.join('\n')}${filters.length > 0 ? `\nWHERE ${filters.join(' AND ')}` : ''}`;
}

/** Each branch joins its tables in a chain, and has a hint for that order. */
function branches(dialect: DialectName, all: readonly (readonly Table[])[]): Pair {
  const planOf = (hinted: boolean): string => {
    const chains = all.map((tables) => chain(dialect, tables, hinted));
    return explain(dialect, chains.length > 1 ? union(chains) : (chains[0] as Sketch), Number(hinted));
  };
  const lead = printsAliases(dialect) ? `/*+ ${all.map((tables) => orderHint(dialect, tables)).join('\n')} */\n` : '';
  // Doris keeps one LEADING for the branches of a set operation, and one for each subquery.
  const selects = all.map((tables, index) =>
    all.length > 1 && dialect === 'doris'
      ? `SELECT * FROM (${select(dialect, tables)}) b${index}`
      : select(dialect, tables),
  );
  return { before: planOf(false), after: planOf(true), sql: lead + selects.join('\nUNION ALL\n') };
}

const ORDERS: readonly Table[] = [
  { table: 'orders', alias: 'o' },
  { table: 'customers', alias: 'c' },
];

export const WORKLOADS: Readonly<Record<string, Workload>> = {
  'wide (branches)': {
    size: 500,
    make(dialect, size) {
      const planOf = (hinted: boolean): string =>
        explain(
          dialect,
          union([chain(dialect, ORDERS, hinted), ...range(size).map((index) => scan(`archive${index}`))]),
        );
      const tail = range(size).map((index) => `\nUNION ALL SELECT 1 FROM archive${index}`);
      return { before: planOf(false), after: planOf(true), sql: branches(dialect, [ORDERS]).sql + tail.join('') };
    },
  },
  'deep (joins)': {
    size: 30,
    make: (dialect, size) =>
      branches(dialect, [range(size).map((index) => ({ table: `step${index}`, alias: `s${index}` }))]),
  },
  'self-joins': {
    size: 30,
    make: (dialect, size) =>
      branches(dialect, [
        range(size).map((index) => ({ table: 'steps', alias: `s${index}`, filter: `stage = ${index}` })),
      ]),
  },
  hints: {
    size: 50,
    make: (dialect, size) =>
      branches(
        dialect,
        range(size).map((index) => ORDERS.map(({ table, alias }) => ({ table: table + index, alias: alias + index }))),
      ),
  },
  'SQL (kB)': {
    size: 100,
    make(dialect, size) {
      const pair = branches(dialect, [ORDERS]);
      const tests = range(size * 30).map((index) => `(o.region = ${index} AND c.tier > 2)`);
      return { ...pair, sql: `${pair.sql}\nWHERE ${tests.join('\nOR ')}` };
    },
  },
};

export function smallPair(dialect: DialectName): Pair {
  return branches(dialect, [ORDERS]);
}
