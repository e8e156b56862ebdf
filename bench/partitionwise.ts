import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { Pair } from './workloads.js';

const CACHE = 'node_modules/.cache/partitionwise';
const PARTITIONS = 200;
const TABLES = ['orders', 'shipments', 'invoices'];
/** About as many as make a plan of 10 MB, with 35,000 operators. */
const CTES = 26;

function schema(): string {
  return TABLES.map((table) => {
    const partitions = Array.from(
      { length: PARTITIONS },
      (_, part) =>
        `CREATE TABLE ${table}_${part} PARTITION OF ${table} FOR VALUES FROM (${part * 20}) TO (${part * 20 + 20});`,
    );
    return `CREATE TABLE ${table} (id int, amount int, state text) PARTITION BY RANGE (id);
      ${partitions.join('\n')}
      INSERT INTO ${table} SELECT n, n % 97, 'open' FROM generate_series(0, ${PARTITIONS * 20 - 1}) n;
      ANALYZE ${table};`;
  }).join('\n');
}

function query(): string {
  const numbers = Array.from({ length: CTES }, (_, number) => number);
  const ctes = numbers.map(
    (n) => `c${n} AS MATERIALIZED (
      SELECT o${n}.id, s${n}.amount + i${n}.amount AS amount
      FROM orders o${n} JOIN shipments s${n} ON s${n}.id = o${n}.id JOIN invoices i${n} ON i${n}.id = o${n}.id
      WHERE o${n}.amount <> ${n})`,
  );
  return `WITH ${ctes.join(',\n')}\n${numbers.map((n) => `SELECT sum(amount) FROM c${n}`).join('\nUNION ALL ')}`;
}

/** EXPLAIN (ANALYZE, VERBOSE) of partition-wise joins inside CTEs, captured once from PGlite. */
export async function partitionwisePair(): Promise<Pair> {
  const sql = query();
  if (!existsSync(`${CACHE}/after.txt`)) {
    const { PGlite } = await import('@electric-sql/pglite');
    const db = await PGlite.create({ postgresqlconf: 'max_locks_per_transaction = 1024' });
    await db.exec(`${schema()} SET enable_partitionwise_join = on; SET enable_nestloop = off;`);
    mkdirSync(CACHE, { recursive: true });
    // PGlite reads no hints, so a setting stands in for them.
    for (const [name, hashJoins] of [
      ['before', 'on'],
      ['after', 'off'],
    ]) {
      await db.exec(`SET enable_hashjoin = ${hashJoins}`);
      const { rows } = await db.query<[string]>(`EXPLAIN (ANALYZE, VERBOSE) ${sql}`, [], { rowMode: 'array' });
      writeFileSync(`${CACHE}/${name}.txt`, rows.join('\n'));
    }
    await db.close();
  }
  const hints = Array.from({ length: CTES }, (_, n) => `MergeJoin(o${n} s${n} i${n}) SeqScan(o${n})`);
  const plan = (name: string): string => readFileSync(`${CACHE}/${name}.txt`, 'utf8');
  return { before: plan('before'), after: plan('after'), sql: `/*+ ${hints.join(' ')} */\n${sql}` };
}
