import { expect, test } from 'vitest';
import { type DialectName, fixSql, lint } from '../../src/index.js';

/** Odd spacing and characters, which no fix may touch. */
const PROLOGUE = "\uFEFFSELECT  'é 😀' ;\r\n\r\n";
const FROM = 'FROM  orders o\r\n\tJOIN customers c ON c.id = o.customer_id ;  \r\n';

/** With it, no table can be a view that supplies a name. */
const schema = 'CREATE TABLE orders (id int); CREATE TABLE customers (id int);';

const cases: [DialectName, string, string][] = [
  ['postgres', `/*+ SeqScan(orders) */ SELECT 1 ${FROM}`, `/*+ SeqScan(o) */ SELECT 1 ${FROM}`],
  [
    'postgres',
    `/*+ SeqScan(O),NestLoop(orders,c) */ SELECT 1 ${FROM}`,
    `/*+ SeqScan(o) NestLoop(o c) */ SELECT 1 ${FROM}`,
  ],
  [
    'postgres',
    `SELECT o.* /*+ SeqScan(o) */ /*+ SeqScan(c) */ ${FROM}`,
    `/*+ SeqScan(o) SeqScan(c) */ SELECT o.* ${FROM}`,
  ],
  [
    'cloudberry',
    `/*+ Set(jit = off) Rows(o c # 5) */ SELECT 1 ${FROM}`,
    `/*+ Set(jit off) Rows(o c #5) */ SELECT 1 ${FROM}`,
  ],
  ['hologres', `/*+ Leading(c orders) */ SELECT 1 ${FROM}`, `SELECT /*+HINT Leading(c o) */ 1 ${FROM}`],
  ['doris', `/*+ LEADING(o SHUFFLE c) */ SELECT 1 ${FROM}`, `SELECT /*+ LEADING(o shuffle c) */ 1 ${FROM}`],
  ['doris', 'SELECT 1 FROM a JOIN /*+ broadcast */ b ON true', 'SELECT 1 FROM a JOIN [broadcast] b ON true'],
  ['starrocks', 'SELECT 1 FROM a JOIN b [BUCKET] ON true', 'SELECT 1 FROM a JOIN [BUCKET] b ON true'],
  [
    'starrocks',
    'SELECT /*+ SET_VAR(pipeline_dop=1) SET_VAR(query_timeout=2) */ 1',
    'SELECT /*+ SET_VAR(pipeline_dop=1) */ /*+ SET_VAR(query_timeout=2) */ 1',
  ],
];

test.each(cases)('%s mends %j and changes nothing else', (dialect, faulty, mended) => {
  const { sql } = fixSql({ sql: PROLOGUE + faulty, dialect, schema });
  expect(sql).toBe(PROLOGUE + mended);
  expect(lint({ sql, dialect }).hints.filter(({ verdict }) => verdict !== 'ok')).toEqual([]);
});

test.each<[DialectName, string]>([
  ['postgres', `/*+ SeqScan(orders) */ SELECT 1 ${FROM}`],
  ['postgres', `/* SeqScan(o) */ SELECT 1 ${FROM}`],
  ['postgres', `/*+ HashJion(o c) */ SELECT 1 ${FROM}`],
  ['postgres', `/*+ SeqScan(o) IndexScan(o) */ SELECT 1 ${FROM}`],
  ['hologres', 'MERGE /*+HINT Leading(o c) */ INTO orders o USING customers c ON true'],
  ['starrocks', `/*+ HashJoin(o c) */ SELECT 1 ${FROM}`],
  ['postgres', `{% if a %}/*+ SeqScan(o) */{% else %}/*+ IndexScan(o) */{% endif %} SELECT 1 ${FROM}`],
])('%s leaves a guess to the reader: %j', (dialect, sql) => {
  expect(fixSql({ sql, dialect })).toEqual({ sql, applied: [] });
});

test.each<[string, DialectName, string]>([
  ['displace a hint that works', 'postgres', '/*+ IndexScan(o) SeqScan(orders) */ SELECT 1 FROM orders o'],
  ['displace a hint that works', 'postgres', '/*+ SeqScan(o) */ SELECT /*+ IndexScan(o) */ 1 FROM orders o'],
  [
    'displace a hint that works',
    'doris',
    '/*+ leading(a b) */ SELECT /*+ leading(b a) */ 1 FROM a JOIN b ON a.x = b.x',
  ],
  [
    'displace a hint that works',
    'starrocks',
    'SELECT /*+ SET_VAR(pipeline_dop=1) */ (SELECT /*+ SET_VAR(pipeline_dop=2) */ 1)',
  ],
  ['have the statement rejected', 'starrocks', '/*+ SET_VAR(no_such_variable=1) */ SELECT 1'],
  ['have the statement rejected', 'starrocks', 'SELECT 1 FROM a JOIN [shuffle] b [broadcast] ON a.x = b.x'],
  ['spoil a comment that works', 'postgres', '/*+ SeqScan(o) */ SELECT /*+ Bogus(o */ 1 FROM orders o'],
  ['take the name from a view', 'postgres', '/*+ HashJoin(c, orders) */ SELECT 1 FROM orders o, customers c, recent'],
  ['take the name from a template', 'postgres', '/*+ SeqScan(orders) */ SELECT 1 FROM orders o {{ joins }}'],
  ['leave its condition', 'starrocks', '{% if a %}/*+ SET_VAR(pipeline_dop=1) */{% endif %} SELECT 1'],
  ["pass a tool's annotation", 'postgres', '-- name: All :many\n/*+ SeqScan(o) */ SELECT 1 FROM orders o'],
])('a fix is not safe where it would %s: %s %j', (_, dialect, sql) => {
  const input = { sql, dialect, engineVersion: dialect === 'postgres' ? 15 : undefined };
  expect(fixSql(input).sql).toBe(sql);
  expect(fixSql({ ...input, unsafe: true }).sql).not.toBe(sql);
});

test('a hint has its line and column', () => {
  const [hint] = lint({ sql: `${PROLOGUE}  /*+ SeqScan(orders) */ SELECT 1 ${FROM}`, dialect: 'postgres' }).hints;
  expect(hint?.position).toEqual({ input: 'sql', line: 3, column: 7, endLine: 3, endColumn: 22 });
});

test.each([
  '/*+ HashJion(o c) */ SELECT 1 FROM orders o JOIN customers c ON true',
  'SELECT /*+ JOIN_ORDER(o, c) */ 1 FROM orders o JOIN customers c ON true',
])('no fix is safe for an engine that is only guessed: %s', (sql) => {
  expect(fixSql({ sql }).sql).toBe(sql);
  expect(lint({ sql }).dialect).not.toBe('hologres');
});

test('a fix that all possible engines agree on is safe, and `unsafe` applies a guess', () => {
  expect(fixSql({ sql: '/*+ SeqScan(O) */ SELECT 1 FROM orders o' }).sql).toContain('SeqScan(o)');
  const sql = `/*+ HashJion(o c) */ SELECT 1 ${FROM}`;
  expect(fixSql({ sql, dialect: 'postgres', unsafe: true }).sql).toContain('HashJoin(o c)');
});
