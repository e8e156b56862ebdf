import { describe } from 'vitest';
import { check } from '../verify/check.js';
import { FOUR, inside, joined, ONE, THREE, TWO } from '../verify/shop.js';

const RISK = { warns: ['hint-at-risk'] };

describe('the comment', () =>
  check('doris', [
    ['several hints, split by commas', inside('leading(o, c), set_var(query_timeout=5)'), 'ok, ok'],
    ['within the select list', `SELECT o.id, /*+ LEADING(c o) */ c.id ${TWO}`, 'ok'],
    ['ahead of the statement', `/*+ LEADING(c o) */ SELECT * ${TWO}`, 'ignored:misplaced-hint'],
    ['after FROM', `SELECT * ${TWO} /*+ LEADING(c o) */`, 'ignored:misplaced-hint'],
    [
      'a join word in a comment',
      joined('JOIN /*+ broadcast */'),
      'ignored:misplaced-hint',
      { fix: '[broadcast]', warns: ['manual-disagrees'] },
    ],
    ["another engine's hint", `/*+ HashJoin(o c) */ SELECT * ${TWO}`, 'ignored:foreign-hint'],
    ['a misspelt keyword', inside('LEADNG(c o)'), 'ignored:unknown-keyword', { fix: 'LEADING(c o)' }],
    ["a proxy's comment", `SELECT /*+DBP: ROUTE={GROUP_ID(a)}*/ * ${TWO}`, ''],
    ['SET_VAR without a value', inside('SET_VAR(query_timeout)'), 'invalid:wrong-arguments'],
    ['SET_VAR with a bad value', inside('SET_VAR(query_timeout=soon)'), 'invalid:bad-setting'],
  ]));

const derived = (hints: string) => `FROM (${inside(hints)}) s JOIN order_items i ON i.order_id = s.id`;

describe('LEADING', () =>
  check('doris', [
    ['groups and methods', inside('LEADING({o broadcast c} shuffle[skew(i.order_id(1,2))] {i p})', FOUR), 'ok'],
    ['parentheses for braces', inside('LEADING(i (o c))', THREE), 'invalid:syntax-error', { fix: 'LEADING(i {o c})' }],
    ['braces that do not pair', inside('LEADING(i {o c)', THREE), 'invalid:syntax-error'],
    ['not closed', inside('LEADING(o c'), 'invalid:syntax-error'],
    ['a method after the last operand', inside('LEADING(o c broadcast)'), 'ignored:wrong-arguments'],
    ['a method in brackets', inside('LEADING(o [broadcast] c)'), 'ignored:wrong-arguments'],
    ['one table', inside('LEADING(o)', ONE), 'ignored:wrong-arguments'],
    ['a method in capitals', inside('LEADING(o SHUFFLE c)'), 'invalid:name-case', { fix: 'LEADING(o shuffle c)' }],
    ['a name in another case', inside('LEADING(O c)'), 'invalid:name-case'],
    ["a table's own name", inside('LEADING(orders customers)'), 'ok'],
    ['an unknown name', inside('LEADING(o x)'), 'invalid:unknown-name'],
    ['a table under both its names', inside('LEADING(o orders c)'), 'invalid:repeated-name'],
    ['a table left out', inside('LEADING(c o)', THREE), 'invalid:missing-names', { fix: 'LEADING(c o i)' }],
    [
      'the tables of a WHERE subquery left out',
      inside('LEADING(c o)', `${TWO} WHERE o.id IN (SELECT id FROM refunds)`),
      'ok',
    ],
    ['through a wrapper', inside('LEADING(c o)', `FROM (SELECT * ${TWO}) s`), 'ok'],
    ['two in one block', inside('LEADING(o c) LEADING(c o)'), 'ignored:overridden, invalid:overridden'],
    ['one in a subquery and one outside', inside('LEADING(i s)', derived('LEADING(c o)')), 'ok, ok'],
    [
      'one in each of two nested subqueries',
      `SELECT * FROM (${inside('LEADING(i s)', derived('LEADING(c o)'))}) t, regions`,
      'ignored:overridden, invalid:overridden',
    ],
    ['under ORDERED', inside('LEADING(c o) ORDERED'), 'ignored:overridden, ok', { says: 'ORDERED takes precedence' }],
    ['with reordering off', `SET disable_join_reorder=true; ${inside('LEADING(c o)')}`, 'ignored:overridden'],
    ['with reordering on', inside('LEADING(c o) SET_VAR(disable_join_reorder=false)'), 'ok, ok'],
    ['against a semi join', inside('LEADING(c i o)', THREE.replace('JOIN', 'LEFT SEMI JOIN')), 'ok', RISK],
  ]));

const SKEW = '[shuffle[skew(o.customer_id(0))]]';

describe('brackets', () =>
  check('doris', [
    ['any case and blanks', joined('JOIN [ Shuffle ]'), 'ok'],
    ["StarRocks's word", joined('JOIN [bucket]'), 'invalid:unknown-keyword'],
    ['two words', joined('JOIN [shuffle,broadcast]'), 'invalid:unknown-keyword'],
    [
      'after the table',
      'SELECT * FROM orders o JOIN customers c [broadcast] ON true',
      'ignored:misplaced-hint',
      { fix: 'JOIN [broadcast] customers' },
    ],
    ['under LEADING', inside('LEADING(c o)', TWO.replace('JOIN', 'JOIN [shuffle]')), 'ok, ignored:overridden'],
    [
      'under ORDERED, which ousts LEADING',
      inside('ORDERED LEADING(c o)', TWO.replace('JOIN', 'JOIN [shuffle]')),
      'ok, ignored:overridden, ok',
    ],
    ['broadcast on a right join', joined('RIGHT JOIN [broadcast]'), 'ignored:unsupported-join'],
    [
      'broadcast on a full join that a filter may narrow',
      `${joined('FULL JOIN [broadcast]')} WHERE o.id > 0`,
      'ok',
      RISK,
    ],
    ['broadcast on a left join', joined('LEFT JOIN [broadcast]'), 'ok'],
    ['shuffle on a cross join', 'SELECT * FROM orders CROSS JOIN [shuffle] customers', 'ignored:unsupported-join'],
    ['skew on a left join', joined(`LEFT JOIN ${SKEW}`), 'ok'],
    ['skew on a full join', joined(`FULL JOIN ${SKEW}`), 'ignored:unsupported-join', { says: 'cannot salt' }],
    ['skew in an aggregate', `SELECT COUNT(DISTINCT [skew] status) ${ONE}`, 'ok'],
    ['subscripts and arrays', `SELECT tags[shuffle], [1, 2] ${ONE}`, ''],
  ]));

describe('materialized views', () =>
  check('doris', [
    ['one of each', inside('USE_MV(orders.daily) NO_USE_MV(customers.daily)'), 'ok, ok'],
    [
      'two USE_MV',
      inside('USE_MV(orders.daily) USE_MV(customers.named)'),
      'invalid:conflicting-views, invalid:conflicting-views',
    ],
    [
      'forced and forbidden',
      inside('USE_MV(orders.daily) NO_USE_MV(orders.daily)'),
      'invalid:conflicting-views, invalid:conflicting-views',
      { says: 'both forced and forbidden' },
    ],
    ['a view without its table', inside('USE_MV(daily)'), 'ok', RISK],
    ['two views of one table', inside('USE_MV(orders.daily, orders.weekly)'), 'ok', RISK],
  ]));
