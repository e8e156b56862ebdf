import { describe } from 'vitest';
import { check } from '../verify/check.js';
import { FOUR, marked, ONE, THREE, TWO } from '../verify/shop.js';

const V3 = { engineVersion: '3.0' };
const NESTED = `FROM (SELECT * ${TWO}) s JOIN order_items i ON i.order_id = s.id`;

describe('the comment', () =>
  check('hologres', [
    [
      'every keyword, in any case',
      marked('hashjoin(o c) NESTLOOP(o c i) Leading (o c) RuntimeFilter(o c) Gather(o) NoGather(c) set(a b)', THREE),
      'ok, ok, ok, ok, ok, ok, ok',
    ],
    [
      'without HINT',
      `SELECT /*+ Leading(c o) */ * ${TWO}`,
      'ignored:not-a-hint-comment',
      { fix: 'open the comment with /*+HINT' },
    ],
    [
      'a spelling that the manual does not cover',
      `SELECT /*+ hint Leading(c o) */ * ${TWO}`,
      'unverifiable:not-a-hint-comment',
    ],
    ['ahead of the statement', `/*+HINT Leading(c o) */ SELECT * ${TWO}`, 'ignored:misplaced-hint'],
    ['after DISTINCT', `SELECT DISTINCT /*+HINT Leading(c o) */ * ${TWO}`, 'ignored:misplaced-hint'],
    ['on the next line', `SELECT\n  /*+HINT Leading(c o) */ * ${TWO}`, 'ok'],
    [
      'a second block',
      `SELECT /*+HINT Leading(c o) */ /*+HINT HashJoin(o c) */ * ${TWO}`,
      'ok, ignored:second-comment',
    ],
    ['a line comment inside', marked('Leading(c o) -- why\n'), 'ignored:nested-comment'],
    [
      "another engine's keyword",
      marked('MergeJoin(o c) Leading(c o)'),
      'invalid:unknown-keyword, unverifiable:after-syntax-error',
    ],
    ['a comma between hints', marked('Leading(c o), HashJoin(o c)'), 'ok, unverifiable:after-syntax-error'],
    ['brackets', 'SELECT * FROM orders o JOIN [broadcast] customers c ON true', 'ignored:foreign-hint'],
    ['in a view', `CREATE VIEW v AS ${marked('Leading(c o)')}`, 'ignored:hint-in-view'],
    ['with hints off', `SET pg_hint_plan_enable_hint=off; ${marked('Leading(c o)')}`, 'ignored:hints-disabled'],
    ['with hints on', `SET pg_hint_plan_enable_hint=on; ${marked('Leading(c o)')}`, 'ok'],
  ]));

describe('versions', () =>
  check('hologres', [
    ['any hint on 2.1', marked('Leading(c o)'), 'ignored:needs-newer-version', { engineVersion: '2.1' }],
    ['Broadcast on 2.2', marked('Broadcast(c) Gather(o)'), 'ignored:needs-newer-version, ok', { engineVersion: '2.2' }],
    ['Broadcast on 3.0', marked('NoBroadcast(c)'), 'ok', V3],
    ['Broadcast, version unknown', marked('Broadcast(c)'), 'ok', { warns: ['hint-at-risk'] }],
  ]));

describe('names', () =>
  check(
    'hologres',
    [
      ["a subquery's alias", marked('Leading(i s)', NESTED), 'ok'],
      [
        'tables of a subquery',
        marked('Leading(c o)', NESTED),
        'ignored:name-out-of-scope',
        { fix: 'move it to the SELECT that reads these relations' },
      ],
      [
        'a table of the parent',
        `SELECT * FROM (${marked('HashJoin(o i)')}) s, order_items i`,
        'ignored:name-out-of-scope',
      ],
      ['a parenthesised join is no level', marked('Leading(c o)', `FROM (${TWO.slice(5)})`), 'ok'],
      ['a CTE', `WITH s AS (SELECT 1) ${marked('Leading(s o)', 'FROM orders o, s')}`, 'ok'],
      ['Set in a subquery', `SELECT * FROM (${marked('Set(a b)', ONE)}) s`, 'ok'],
      ['one valid name', marked('Leading(o o)'), 'ignored:repeated-name'],
      ['an unknown name beside one', marked('Leading(o x)'), 'ignored:unknown-name'],
      ['an unknown name beside two', marked('Leading(o c x)'), 'unverifiable:unknown-name'],
      ['a table behind its alias', marked('Broadcast(orders)'), 'ignored:name-behind-alias', { fix: 'Broadcast(o)' }],
      ['a view', `CREATE VIEW customers AS SELECT 1; ${marked('Leading(c o)')}`, 'ignored:not-a-table'],
      ['a movement without a join', marked('Broadcast(o)', ONE), 'ignored:join-not-formed'],
      ['a movement with a semi join', marked('Broadcast(o)', `${ONE} WHERE id IN (SELECT id FROM refunds)`), 'ok'],
    ],
    V3,
  ));

describe('statements', () =>
  check('hologres', [
    ['INSERT sees its target and sources', `INSERT /*+HINT Leading(sales (o c)) */ INTO sales SELECT * ${TWO}`, 'ok'],
    ['its SELECT sees no target', `INSERT INTO sales ${marked('Leading(sales o)')}`, 'ignored:name-out-of-scope'],
    [
      'both hinted',
      `INSERT /*+HINT Leading(o c) */ INTO sales ${marked('HashJoin(o c)')}`,
      'invalid:statement-rejected, invalid:statement-rejected',
    ],
    [
      'INSERT and a deeper SELECT hinted',
      `INSERT /*+HINT Leading(sales s) */ INTO sales SELECT * FROM (${marked('HashJoin(o c)')}) s`,
      'ok, ok',
    ],
    [
      'UPDATE',
      'UPDATE /*+HINT Leading(c orders) */ orders SET total = 0 FROM customers c WHERE c.id = customer_id',
      'ok',
    ],
    ['DELETE', 'DELETE /*+HINT Leading(c o) */ FROM orders o USING customers c WHERE c.id = o.customer_id', 'ok'],
  ]));

describe('conflicts', () =>
  check(
    'hologres',
    [
      [
        'the same names',
        marked('HashJoin(o c) NestLoop(c o)'),
        'ok, ignored:overridden',
        { says: 'the first one wins' },
      ],
      ['the same names in hints of two types', marked('HashJoin(o c) RuntimeFilter(o c) Leading(o c)'), 'ok, ok, ok'],
      ['an order within another', marked('Leading(o c) Leading(o c i)', THREE), 'ok, ignored:overridden'],
      ['disjoint orders', marked('Leading(o c) Leading(i p)', FOUR), 'ok, ok'],
      ['methods that cross', marked('HashJoin(o c) HashJoin(o i)', THREE), 'ok, ignored:overridden'],
      ['filters that cross', marked('RuntimeFilter(o c) RuntimeFilter(o i)', THREE), 'ok, ignored:overridden'],
      ['nested and disjoint methods', marked('HashJoin(o c) HashJoin(i p) NestLoop(o c i p)', FOUR), 'ok, ok, ok'],
      ['movements of one table', marked('Broadcast(c) NoGather(c) Gather(o)'), 'ok, ignored:overridden, ok'],
      ['one setting twice', marked('Set(a 1) Set(a 2) Set(b 2)'), 'ok, ignored:overridden, ok'],
      ['the same names on two levels', `${marked('HashJoin(o c)')} UNION ALL ${marked('NestLoop(o c)')}`, 'ok, ok'],
      [
        'a method against the order',
        marked('Leading(o i) HashJoin(o c)', THREE),
        'ok, ok',
        { warns: ['hint-at-risk'] },
      ],
    ],
    V3,
  ));
