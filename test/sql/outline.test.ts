// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the SQL holds templates.
import { expect, test } from 'vitest';
import { predicatesOf } from '../../src/sql/conditions.js';
import { MYSQL_SYNTAX, POSTGRES_SYNTAX, tokenize } from '../../src/sql/lexer.js';
import { outlineStatements } from '../../src/sql/outline.js';
import { sidesOf } from '../../src/sql/structure.js';
import type { Relation } from '../../src/sql/types.js';

const named = ({ name, table, source }: Relation) => (source === 'table' ? `${table} ${name}` : `${source} ${name}`);

test.each([
  ['aliases', 'SELECT * FROM shop.Orders AS O, "Customers" c', ['orders o, Customers c']],
  [
    'a function and a sample',
    'SELECT * FROM unnest(a) WITH ORDINALITY u, ONLY t TABLESAMPLE system (1)',
    ['function u, t t'],
  ],
  ['FROM inside expressions', 'SELECT extract(day FROM d), a IS DISTINCT FROM b FROM t', ['t t']],
  ['a subquery', 'SELECT * FROM (SELECT * FROM t) s, LATERAL (SELECT 1) l', ['derived s, derived l', 't t', '']],
  ['a CTE that hides a table', 'WITH t AS (SELECT * FROM t) SELECT * FROM t', ['t t', 'cte t']],
  ['a recursive one', 'WITH RECURSIVE t AS (SELECT 1 UNION SELECT * FROM t) SELECT * FROM t', ['', 'cte t', 'cte t']],
  ['branches', '(SELECT * FROM a) UNION ALL SELECT * FROM b EXCEPT SELECT * FROM c', ['a a', 'b b', 'c c']],
  ['INSERT', 'EXPLAIN (COSTS off) INSERT INTO t (a) SELECT * FROM u', ['t t, derived ', 'u u']],
  ['UPDATE', 'UPDATE t x SET a = (SELECT 1 FROM v) FROM u', ['t x, u u', 'v v']],
  ['DELETE', 'DELETE FROM t USING u, v WHERE true', ['t t, u u, v v']],
  ['templates', 'SELECT * FROM {{ ref("t") }} a, t_${shard} b, t$1 c', ['t a, template b, t$1 c']],
])('finds the relations of each block: %s', (_, sql, blocks) => {
  const [statement] = outlineStatements(sql, POSTGRES_SYNTAX);
  expect(statement?.blocks.map(({ relations }) => relations.map(named).join(', '))).toEqual(blocks);
});

test.each([
  ['a JOIN b ON x LEFT OUTER JOIN c USING (k)', ['a inner b', 'ab left c']],
  ['a JOIN (b RIGHT ANTI JOIN c ON x) ON y', ['b right-anti c', 'a inner bc']],
  ['a, b JOIN [shuffle] c ON left(x, 1) = y', ['b inner c', 'a cross bc']],
])('finds the joins of %s', (from, joins) => {
  const block = outlineStatements(`SELECT * FROM ${from}`, MYSQL_SYNTAX)[0]?.blocks[0];
  const shown = block?.joins.map((join) =>
    sidesOf(join)
      .map((side) => side.map(({ name }) => name).join(''))
      .join(` ${join.type} `),
  );
  expect(shown).toEqual(joins);
});

test.each([
  ['strings of PostgreSQL', POSTGRES_SYNTAX, "'a''; /*' E'\\'; --' $x$ /*; $x$ \"/*;\" /* real */", ['/* real */']],
  ['a backslash that escapes nothing', POSTGRES_SYNTAX, "'\\' /* real */", ['/* real */']],
  ['strings of MySQL', MYSQL_SYNTAX, "'\\' /*' \"/*\" `/*` -- real", ['-- real']],
  ['a placeholder', MYSQL_SYNTAX, 'a = #{id} # real; /*+ no */', ['# real; /*+ no */']],
  ['an operator', POSTGRES_SYNTAX, 'a # b /* real */', ['/* real */']],
  ['nesting', POSTGRES_SYNTAX, '/* a /* b */ c */', ['/* a /* b */ c */']],
  ['no nesting', MYSQL_SYNTAX, '/* a /* b */ c */', ['/* a /* b */']],
])('tells comments from %s', (_, syntax, sql, comments) => {
  const tokens = tokenize(sql, syntax).filter(({ type }) => type === 'comment' || type === 'terminator');
  expect(tokens.map(({ text }) => text)).toEqual(comments);
});

test.each([
  ['PARTITION p1 x'],
  ['TEMPORARY PARTITION (p1, p2) x'],
  ['INDEX by_day TABLET (7) AS x'],
  ['FOR VERSION AS OF 12 x'],
  ["FOR TIME AS OF '2026-01-01' AS x"],
  ["FOR TIMESTAMP AS OF TIMESTAMP '2026-01-01' x"],
  ["@incr('from' = '1') x"],
  ["x LATERAL VIEW explode(split(tags, ',')) t AS tag"],
  ["x # it's the big one\n"],
])('finds the alias in: orders %s', (rest) => {
  const [statement] = outlineStatements(`SELECT * FROM hive.shop.orders ${rest} JOIN items y`, MYSQL_SYNTAX);
  expect(statement?.relations.map(named)).toEqual(['orders x', 'items y']);
});

test('a name with a schema is no CTE', () => {
  const [statement] = outlineStatements('WITH t AS (SELECT 1) SELECT * FROM t a, shop.t b', POSTGRES_SYNTAX);
  expect(statement?.relations.map(named)).toEqual(['cte a', 't b']);
});

test.each([
  ['y = 2025 + 1', ['2026']],
  ['h BETWEEN 9 AND 9 + 3', ['9', '12']],
  ['y = 1 + 2 * 3', undefined],
  ['y - 1 + 2 = 3', undefined],
  ['y = 1 - 2', undefined],
])('the literals that a plan would print for %s', (condition, literals) => {
  expect(predicatesOf(tokenize(condition, MYSQL_SYNTAX))[0]?.literals).toEqual(literals);
});
