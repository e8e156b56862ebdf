import { describe, expect, test } from 'vitest';
import { dialectFor } from '../../src/dialects/index.js';
import { applyEdits } from '../../src/hints/edits.js';
import { removalOf } from '../../src/hints/removal.js';
import { optionalHints } from '../../src/live/explainer.js';
import { bind } from '../../src/live/parameters.js';
import { queryIn } from '../../src/live/query.js';
import { analyzeCommand } from '../../src/live/timing.js';
import { wire as mysql } from '../../src/live/wires/mysql.js';
import { asOneStatement } from '../../src/live/wires/one-statement.js';
import { wire as postgres } from '../../src/live/wires/postgres.js';

const sent = (script, dialect = 'postgres', line?) => {
  const { sql, end } = queryIn(script, dialectFor(dialect), line);
  return sql.slice(0, end).trim().replace(/ +/g, ' ');
};

describe('the statement that is sent', () => {
  test.each([
    ['DELETE FROM t; /*+ SeqScan(t) */ SELECT * FROM t; DROP TABLE t', '/*+ SeqScan(t) */ SELECT * FROM t'],
    ['EXPLAIN ANALYZE DELETE FROM t', 'DELETE FROM t'],
    [
      '/*+ SeqScan(t) */ EXPLAIN (ANALYZE, FORMAT json) (SELECT 1) UNION TABLE t',
      '/*+ SeqScan(t) */ (SELECT 1) UNION TABLE t',
    ],
    ['\\timing\nBEGIN;\nCREATE TABLE u (a int);\nSELECT 1\\g\nCOMMIT;', 'SELECT 1'],
    ['CREATE TABLE u AS SELECT 1', 'CREATE TABLE u AS SELECT 1'],
  ])('%j', (script, expected) => {
    expect(sent(script)).toBe(expected);
  });

  test('loses the EXPLAIN of each engine', () => {
    expect(sent('DESC SHAPE PLAN SELECT 1\\G', 'doris')).toBe('SELECT 1');
  });

  test('can be picked by any of its lines', () => {
    expect([1, 2, 3].map((line) => sent('SELECT\n1;\nSELECT 2', 'postgres', line))).toEqual([
      'SELECT\n1',
      'SELECT\n1',
      'SELECT 2',
    ]);
  });

  test.each([
    ['ANALYZE DELETE FROM t', 'unsafe-statement'],
    ['(ANALYZE) DELETE FROM t', 'unsafe-statement'],
    ['CREATE VIEW v AS /*+ SeqScan(t) */ SELECT * FROM t; SELECT 1', 'unsafe-statement'],
    ['SELECT 1; SELECT 2', 'several-statements'],
    ['SELECT * FROM {{ ref("t") }}', 'usage'],
    ['-- nothing', 'usage'],
  ])('%j is refused', (script, code) => {
    expect(() => sent(script)).toThrow(expect.objectContaining({ code, input: 'sql' }));
  });

  test('a LOAD or SET ahead of it is pointed to --setup', () => {
    const { warnings } = queryIn("LOAD 'x';\nSET a = 1;\nSELECT 1;\nRESET a", dialectFor('postgres'));
    expect(warnings).toMatchObject([1, 2].map((line) => ({ line, message: expect.stringContaining('--setup') })));
  });
});

test.each([
  ['postgres', '/*+ A(a) B(b) */\nSELECT 1', undefined, 'SELECT 1'],
  ['postgres', '/*+\n  A(a)\n  B(b)\n  C(c)\n*/ SELECT 1', [0, 2], '/*+\n  B(b)\n*/ SELECT 1'],
  ['postgres', "SELECT '/*+ A(a) */' /* why */", undefined, "SELECT '/*+ A(a) */' /* why */"],
  ['hologres', 'SELECT/*+HINT Leading(a b)*/1', undefined, 'SELECT 1'],
  ['doris', 'SELECT /*+ ORDERED, LEADING(a b), USE_MV(m) */ 1', [0, 2], 'SELECT /*+ LEADING(a b) */ 1'],
  [
    'doris',
    'SELECT /*+DBP: ROUTE=x*/ v[1] FROM a JOIN[shuffle]b',
    undefined,
    'SELECT /*+DBP: ROUTE=x*/ v[1] FROM a JOIN b',
  ],
  [
    'starrocks',
    'SELECT /*+ SET_VAR(a=1) */ /*+ SET_USER_VARIABLE(@v = 1) */ @v FROM a JOIN [BUCKET] b ON true',
    undefined,
    'SELECT /*+ SET_USER_VARIABLE(@v = 1) */ @v FROM a JOIN b ON true',
  ],
])('taking hints out: %s %j', (dialect, sql, places, expected) => {
  const query = queryIn(sql, dialectFor(dialect));
  const unwanted = new Set(places?.map((at) => query.hints[at]) ?? optionalHints(query));
  expect(applyEdits(sql, removalOf(sql, query.hints, unwanted))).toBe(expected);
});

describe('parameters', () => {
  test.each([
    ["$2 + $1 + $2, '$1', j ? 'k'", [1, "x'"], "$2 + $1 + $2, '$1', j ? 'k'", [1, "x'"]],
    ['a = ? AND b = ANY(?)', [null, [1, 2]], 'a = $1 AND b = ANY($2)', [null, [1, 2]]],
    [':id::int, v[1:n], #{id, jdbcType=INTEGER} LIMIT:id', { id: 7 }, '$1::int, v[1:n], $1 LIMIT $1', [7]],
  ])('are bound on PostgreSQL: %s', (sql, parameters, text, values) => {
    expect(bind(sql, parameters, postgres)).toEqual({ text, values });
  });

  test("are quoted by MySQL's driver", () => {
    expect(bind("?, 5-?, '?', a IN (?)", ["it's \\", -3, ['x', 2]], mysql).text).toBe(
      "'it\\'s \\\\', 5- -3, '?', a IN ('x', 2)",
    );
  });

  test.each([
    ['$1', undefined, '$1 has no value'],
    ['?, ?', [1], '? has no value'],
    ['$1', [1, 2], '2 values for 1 placeholder'],
    [':a', { a: { toSqlString: 'x' } }, 'is no string'],
    ['$1', [2 ** 60], 'quote a very large number'],
    ['$1', 7, 'a case is a list'],
  ])('%s with %j is an error', (sql, parameters, message) => {
    expect(() => bind(sql, parameters, mysql)).toThrow(message);
  });
});

describe('a semicolon on the MySQL wire', () => {
  test.each([
    ["SELECT split(a, ';'), '\\n'", "SELECT split(a, ';'), '\\n'"],
    ["-- it's one; two\nSELECT /*+ ORDERED */ ';'", " \nSELECT /*+ ORDERED */ ';'"],
    ['SELECT /* /* */ 1 /*! ; DROP TABLE t */', 'SELECT   1  '],
  ])('is harmless in %j', (sql, expected) => {
    expect(asOneStatement(sql)).toBe(expected);
  });

  test.each([
    "SELECT 'a\\'; DELETE FROM t; --'",
    "SELECT 1 # '\n; DELETE FROM t; -- '",
    "SELECT /*+ ' */ '; DELETE FROM t; --'",
    'SELECT /*+ ; DELETE FROM t */ 1',
    "SELECT $$ ' $$; DELETE FROM t; --'",
    'SELECT 1; DELETE FROM t',
  ])('is refused in %j', (sql) => {
    expect(() => asOneStatement(sql)).toThrow(expect.objectContaining({ code: 'unsafe-statement' }));
  });
});

describe('--analyze', () => {
  const command = (sql, name = 'postgres') => analyzeCommand(queryIn(sql, dialectFor(name)), dialectFor(name));

  test.each([
    ['UPDATE t SET a = 1', 'postgres'],
    ['WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone', 'postgres'],
    ['SELECT * INTO u FROM t', 'postgres'],
    ['SELECT * FROM t FOR UPDATE', 'cloudberry'],
    ['CREATE TABLE u AS SELECT 1', 'postgres'],
    ['INSERT OVERWRITE t SELECT 1', 'starrocks'],
    ["SELECT 1 INTO OUTFILE 'x'", 'starrocks'],
  ])('refuses %s', (sql, dialect) => {
    expect(() => command(sql, dialect)).toThrow(expect.objectContaining({ code: 'unsafe-statement' }));
  });

  test('takes such words in names and strings', () => {
    expect(command(`SELECT t.update, "delete", 'into', insert(a, 1, 1, b) FROM t`)).toContain('ANALYZE true');
  });

  test('is not to be had on Doris', () => {
    expect(() => command('SELECT 1', 'doris')).toThrow('Doris has no EXPLAIN ANALYZE');
  });
});
