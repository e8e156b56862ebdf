import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Pair } from './workloads.js';

export const CORPUS = '../shared/corpus';
const CAPTURED = `${CORPUS}/large`;

/** About how long the lines of one partition are. */
const BYTES_A_PARTITION = 520;

export function capturedPlan(name: string): string | undefined {
  const path = `${CAPTURED}/${name}.txt.gz`;
  return existsSync(path) ? gunzipSync(readFileSync(path)).toString() : undefined;
}

/** A server's own EXPLAIN (ANALYZE, VERBOSE) over many partitions, where it is at hand. */
export function capturedPair(megabytes: number): Pair | undefined {
  const name = `postgres-${megabytes}m`;
  const [before, after] = [capturedPlan(`${name}-before`), capturedPlan(`${name}-after`)];
  return before && after ? { before, after, sql: readFileSync(`${CAPTURED}/${name}.sql`, 'utf8') } : undefined;
}

/** The same kind of plan, written here. */
export function generatedPair(megabytes: number): Pair {
  const partitions = Math.round((megabytes * 1e6) / BYTES_A_PARTITION);
  const sql = '/*+ IndexScan(e) HashJoin(e d) */ SELECT * FROM events e JOIN devices d ON d.id = e.device_id';
  return { before: partitionedPlan(partitions, false), after: partitionedPlan(partitions, true), sql };
}

function partitionedPlan(partitions: number, indexed: boolean): string {
  const numbers = (rows: number): string =>
    `  (cost=0.29..${rows}.25 rows=${rows} width=42) (actual time=0.012..0.${rows} rows=${rows} loops=1)`;
  const partition = (index: number): string[] => {
    const [table, alias] = [`events_${index}`, `e_${index + 1}`];
    const columns = ['day', 'device_id', 'taken_at', 'level', 'status', 'source', 'payload', 'region'].map(
      (column) => `${alias}.${column}`,
    );
    return [
      `        ->  ${indexed ? `Index Scan using ${table}_device_idx` : 'Seq Scan'} on log.${table} ${alias}${numbers(100 + (index % 900))}`,
      `              Output: ${columns.join(', ')}`,
      `              Filter: ((${alias}.device_id >= 50) AND (${alias}.device_id <= 110) AND (${alias}.status = 'ok'::text))`,
      `              Rows Removed by Filter: ${index % 97}`,
      `              Buffers: shared hit=${index % 13} read=${index % 7}`,
    ];
  };
  return [
    `Hash Join${numbers(500)}`,
    '  Hash Cond: (e.device_id = d.id)',
    `  ->  Append${numbers(900)}`,
    ...Array.from({ length: partitions }, (_, index) => partition(index).join('\n')),
    `  ->  Hash${numbers(200)}`,
    `        ->  Seq Scan on log.devices d${numbers(200)}`,
    'Planning Time: 12.000 ms',
    'Execution Time: 80.000 ms',
  ].join('\n');
}
