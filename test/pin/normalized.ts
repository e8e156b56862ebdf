/** Statements on `t (a int, b text, d date)`, each with its key in the hint table of PostgreSQL 15. */
export const NORMALIZED = [
  ["SELECT * FROM t WHERE a = 1 AND b = 'it''s'", 'SELECT * FROM t WHERE a = ? AND b = ?'],
  ['SELECT a - 1, a * -2, - 3, -4::int, +5, .5, 1e3 FROM t', 'SELECT a - ?, a * ?, ?, -?::int, +?, ?, ? FROM t'],
  ['SELECT (a) -1 FROM t WHERE a BETWEEN -1 AND -2', 'SELECT (a) -? FROM t WHERE a BETWEEN ? AND ?'],
  [
    'SELECT true, null FROM t WHERE b IS NOT NULL AND a > 1 IS TRUE AND b IS DISTINCT FROM NULL',
    'SELECT ?, ? FROM t WHERE b IS NOT NULL AND a > ? IS TRUE AND b IS DISTINCT FROM NULL',
  ],
  [
    "SELECT date '2020-01-01' + interval '1' day, 'a'::varchar(3), cast(1 AS numeric(5, 2)), round(1.5, 1)",
    'SELECT date ? + interval ? day, ?::varchar(3), cast(? AS numeric(5, 2)), round(?, ?)',
  ],
  ["SELECT E'\\'', $$x$$, x'1F', b LIKE 'a' ESCAPE '!' FROM t", 'SELECT ?, ?, ?, b LIKE ? ESCAPE ? FROM t'],
  [
    'SELECT a + 1 AS n, extract(year FROM d) FROM t GROUP BY a + 1, 2 ORDER BY 1 DESC, max(a) + 3 LIMIT ALL',
    'SELECT a + ? AS n, extract(? FROM d) FROM t GROUP BY a + 1, 2 ORDER BY 1 DESC, max(a) + ? LIMIT ?',
  ],
  ['SELECT count(*) FROM t GROUP BY a % 2 ORDER BY a % 2', 'SELECT count(*) FROM t GROUP BY a % 2 ORDER BY a % ?'],
  [
    "SELECT string_agg(b, ',' ORDER BY 1) FROM (SELECT b FROM t ORDER BY 1 LIMIT 5 OFFSET 2) s",
    'SELECT string_agg(b, ? ORDER BY ?) FROM (SELECT b FROM t ORDER BY 1 LIMIT ? OFFSET ?) s',
  ],
  ['SELECT DISTINCT ON (1, a + 2) a + 3, a + 2 FROM t', 'SELECT DISTINCT ON (1, a + 2) a + ?, a + ? FROM t'],
  ['SELECT a + 1 FROM t ORDER BY (a + 1), (1)', 'SELECT a + ? FROM t ORDER BY (a + 1), (1)'],
  [
    'SELECT b, a + 1 FROM t GROUP BY ROLLUP (1, a + 1), GROUPING SETS ((1, a + 2), (a + 2), ())',
    'SELECT b, a + ? FROM t GROUP BY ROLLUP (1, a + 1), GROUPING SETS ((1, a + ?), (a + 2), ())',
  ],
  [
    'SELECT a % 2, 1 + rank() OVER (PARTITION BY 3, a % 2, a + 1 ORDER BY a + 1 ROWS 1 PRECEDING) FROM t',
    'SELECT a % ?, ? + rank() OVER (PARTITION BY ?, a % 2, a + 1 ORDER BY a + ? ROWS ? PRECEDING) FROM t',
  ],
  ["SELECT U&'a', N'b'", 'SELECT ?, N?'],
  ['(SELECT 1) UNION (SELECT 2) ORDER BY 1', '(SELECT ?) UNION (SELECT ?) ORDER BY 1'],
  ['SELECT /* 7 */ a\n  FROM t WHERE a IN (1,2) -- 8\n', 'SELECT /* 7 */ a\n  FROM t WHERE a IN (?,?) -- 8\n'],
  ["UPDATE t SET a = -1, b = NULL WHERE b = 'é'", 'UPDATE t SET a = ?, b = ? WHERE b = ?'],
];
