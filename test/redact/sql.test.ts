import { expect, test } from 'vitest';
import { maskSql } from '../../src/redact/sql.js';
import { MYSQL_SYNTAX, POSTGRES_SYNTAX } from '../../src/sql/lexer.js';

test.each([
  ["SELECT a -- it's\nFROM t WHERE b = 'x y'", "SELECT a -- ????\nFROM t WHERE b = '???'"],
  ["a LIKE 'x' ESCAPE '\\' AND b = 'y'", "a LIKE '?' ESCAPE '?' AND b = '?'"],
  ["a = E'x\\'y' AND \"it's\" = 0x1F", "a = E'????' AND \"it's\" = ????"],
  ['a = $q1$x$q1$ AND b = $1', 'a = $q1$?$q1$ AND b = $1'],
  ['a = $é$x$é$', 'a = $é$?$é$'],
  ['/*+ Rows(a b #10) Set(role ann) */ /* for ann */', '/*+ Rows(a b #10) Set(role ???) */ /* ??? ??? */'],
  ['/*+ asked by ann */ \\set who ann', '/*+ ????? ?? ??? */ \\set ??? ???'],
  ['/*+ SeqScan (a) for ann@x, ordered Rows(a b) */', '/*+ SeqScan (a) ??? ???@?, ordered Rows(a b) */'],
  ["a = 'never closed", "a = '????????????"],
])('PostgreSQL: %s', (sql, expected) => {
  expect(maskSql(sql, POSTGRES_SYNTAX)).toBe(expected);
});

test('Doris and StarRocks have other quotes and comments', () => {
  expect(maskSql('`it\'s` = "x\\"y" # ann', MYSQL_SYNTAX)).toBe('`it\'s` = "????" # ???');
});
