import fc from 'fast-check';
import { LOAD_ADVICE, startPglite } from '../live/pglite.js';

const partitioned = (name: string) => `
  CREATE TABLE ${name} (id int, ref int, n int) PARTITION BY RANGE (id);
  CREATE TABLE ${name}_low PARTITION OF ${name} FOR VALUES FROM (0) TO (600);
  CREATE TABLE ${name}_high PARTITION OF ${name} FOR VALUES FROM (600) TO (1200);
  INSERT INTO ${name} SELECT g, g % 300, g % 9 FROM generate_series(0, 1199) g;
  CREATE INDEX ON ${name} (id);`;

const plain = (name: string, rows: number) => `
  CREATE TABLE ${name} (id int PRIMARY KEY, ref int, n int);
  INSERT INTO ${name} SELECT g, g % ${rows / 10}, g % 9 FROM generate_series(1, ${rows}) g;
  CREATE INDEX ON ${name} (ref);`;

const SCHEMA = [
  plain('depot', 40),
  plain('truck', 400),
  plain('trip', 4000),
  partitioned('fuel'),
  partitioned('toll'),
  'CREATE VIEW busy AS SELECT ref AS id, min(id) AS ref, count(*) AS n FROM trip GROUP BY ref;',
  `ANALYZE; ${LOAD_ADVICE}`,
].join('\n');

export interface Planning {
  readonly advice?: string;
  readonly settings?: Readonly<Record<string, string | number>>;
  readonly options?: string;
}

/** PostgreSQL 19 with a small haulage firm's tables, all with the columns id, ref and n. */
export async function startFleet() {
  const server = await startPglite(SCHEMA);
  async function explain(sql: string, { advice = '', settings = {}, options = 'COSTS OFF' }: Planning = {}) {
    const sets = Object.entries({ ...settings, 'pg_plan_advice.advice': advice }).map(
      ([name, value]) => `SET LOCAL ${name} = '${String(value).replaceAll("'", "''")}';`,
    );
    // The statements of one message share a transaction, which ends the settings.
    const results = await server.db.exec(`${sets.join('')} EXPLAIN (${options}) ${sql}`);
    const rows = (results.at(-1)?.rows ?? []).map((row) => row['QUERY PLAN']);
    return rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row, null, 2))).join('\n');
  }
  return { ...server, explain };
}

export type Fleet = Awaited<ReturnType<typeof startFleet>>;

export function dice(seed: number) {
  const [stream] = fc.sample(fc.noBias(fc.infiniteStream(fc.nat())), { seed, numRuns: 1 });
  const below = (limit: number): number => (stream?.next().value ?? 0) % limit;
  return {
    below,
    pick: <T>(items: readonly T[]) => items[below(items.length)] as T,
    oneIn: (times: number) => below(times) === 0,
  };
}

export type Dice = ReturnType<typeof dice>;

const PARALLEL = { parallel_setup_cost: 0, parallel_tuple_cost: 0 };

/** Without these, no costs bring about a parallel plan on small tables. */
const SMALL_TABLES = {
  min_parallel_table_scan_size: 0,
  min_parallel_index_scan_size: 0,
  max_parallel_workers_per_gather: 2,
};

export const COSTS = [
  {},
  { random_page_cost: 0.1 },
  { random_page_cost: 40, cpu_index_tuple_cost: 0.5 },
  { seq_page_cost: 30, cpu_tuple_cost: 0.3 },
  { cpu_operator_cost: 0.2 },
  PARALLEL,
  { ...PARALLEL, cpu_tuple_cost: 1 },
] as const;

const TABLES = ['depot', 'truck', 'trip', 'truck', 'trip', 'fuel', 'toll'];
const JOINS = ['JOIN', 'JOIN', 'JOIN', 'JOIN', 'JOIN', 'LEFT JOIN', 'LEFT JOIN', 'RIGHT JOIN', 'FULL JOIN'];
const KEYS = ['id', 'id', 'ref'];

/** A join of 2 to 6 relations, with outer and semi joins, subqueries of every kind, self-joins and partitions. */
export function randomQuery({ below, pick, oneIn }: Dice) {
  const aliases = ['a', 'b', 'c', 'd', 'e', 'f'].slice(0, 2 + below(5));
  const ctes: string[] = [];
  let inner = 0;
  // Now and then a subquery uses a name that the main query has too.
  const innerAlias = () => (oneIn(6) ? pick(aliases) : `x${++inner}`);
  const select = () => {
    const [one, other] = [innerAlias(), `y${++inner}`];
    const join = oneIn(3) ? ` JOIN ${pick(TABLES)} ${other} ON ${other}.id = ${one}.ref` : '';
    return { one, from: `FROM ${pick(TABLES)} ${one}${join}` };
  };
  const subquery = () => {
    const { one, from } = select();
    return pick([
      `SELECT ${one}.* ${from} WHERE ${one}.n < 5`,
      `SELECT ${one}.* ${from} LIMIT 50`,
      `SELECT ${one}.* ${from} OFFSET 0`,
      `SELECT ${one}.* ${from} ORDER BY ${one}.id`,
      `SELECT ${one}.ref AS id, min(${one}.id) AS ref, count(*) AS n ${from} GROUP BY 1`,
      `SELECT ${one}.* ${from} UNION ALL SELECT * FROM depot z${inner}`,
    ]);
  };
  const relation = (alias: string) => {
    if (!oneIn(5)) return `${pick(TABLES)} ${alias}`;
    if (oneIn(8)) return `busy ${alias}`;
    if (!oneIn(4)) return `(${subquery()}) ${alias}`;
    ctes.push(`w${alias} AS ${pick(['', 'MATERIALIZED'])} (${subquery()})`);
    return `w${alias} ${alias}`;
  };
  const from = aliases.map((alias, index) =>
    index === 0
      ? relation(alias)
      : `${pick(JOINS)} ${relation(alias)} ON ${alias}.${pick(KEYS)} = ${aliases[below(index)]}.${pick(KEYS)}`,
  );
  const sublink = () => {
    const [outer, one] = [pick(aliases), `s${++inner}`];
    const source = `FROM ${pick(TABLES)} ${one}`;
    return pick([
      `${outer}.id IN (SELECT ${one}.ref ${source})`,
      `${outer}.id IN (SELECT ${one}.ref ${source} LIMIT 90)`,
      `EXISTS (SELECT ${source} WHERE ${one}.ref = ${outer}.id)`,
      `EXISTS (SELECT ${source} WHERE ${one}.ref = ${outer}.id AND ${one}.n > ${outer}.n)`,
      `NOT EXISTS (SELECT ${source} WHERE ${one}.ref = ${outer}.id)`,
      `${outer}.n < (SELECT avg(${one}.n) ${source} WHERE ${one}.ref = ${outer}.id)`,
    ]);
  };
  const filter = () => `${pick(aliases)}.${pick(['id < 30', 'ref = 3', 'n = 2', 'id > 20'])}`;
  const where = [...Array.from({ length: below(3) }, filter), ...(oneIn(2) ? [sublink()] : [])];
  const [list, tail] = pick([['*'], ['*'], ['count(*)'], ['a.n, count(*)', 'GROUP BY 1'], ['*', 'ORDER BY a.n']]);
  const sql = [
    ctes.length > 0 && `WITH ${ctes.join(', ')}`,
    `SELECT ${list} FROM ${from.join(' ')}`,
    where.length > 0 && `WHERE ${where.join(' AND ')}`,
    tail,
  ];
  return {
    sql: sql.filter(Boolean).join(' '),
    aliases,
    features: { enable_partitionwise_join: oneIn(2) ? 'on' : 'off', ...SMALL_TABLES },
  };
}

const BLOCK = /^(?:Supplied|Generated) Plan Advice:/m;

/** The plan without what the server says about advice. */
export function treeOf(plan: string) {
  return plan.split(BLOCK)[0] as string;
}

export function generatedIn(plan: string) {
  return plan.split('Generated Plan Advice:')[1] ?? '';
}
