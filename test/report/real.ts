import { readFileSync } from 'node:fs';
import { verifyReport } from '../../src/report/views/verify.js';
import { verify } from '../../src/verify/index.js';

export function fixture(folder) {
  const read = (name) => readFileSync(new URL(`../../fixtures/${folder}/${name}`, import.meta.url), 'utf8');
  return { before: read('before.txt'), after: read('after.txt'), sql: read('query.sql') };
}

export function reportOn({ before, after, sql, ...options }) {
  const file = (name, text) => text && { name, text };
  const sources = { before: file('before.txt', before), after: file('after.txt', after), sql: file('query.sql', sql) };
  return verifyReport(verify({ before, after, sql, trees: true, ...options }), { sources });
}

/** A table of `size` partitions, whose scan a hint changed. */
export function partitioned(size) {
  const plan = (scan) =>
    ['Append', ...Array.from({ length: size }, (_, at) => `  ->  ${scan(`trips_${at}`)} t_${at + 1}`)].join('\n');
  return {
    before: plan((table) => `Seq Scan on ${table}`),
    after: plan((table) => `Index Scan using ${table}_pkey on ${table}`),
    sql: '/*+ IndexScan(t) */ SELECT * FROM trips t',
    dialect: 'postgres',
  };
}
