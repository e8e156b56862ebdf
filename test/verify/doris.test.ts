import { describe } from 'vitest';
import { type Case, check } from './check.js';
import { fragment, type Operator, olap, op, rollup, shape, shapeJoin } from './plans.js';
import { FOUR, inside, joined, ONE, THREE, TWO } from './shop.js';

const [o, c, i, p] = [olap('orders'), olap('customers'), olap('order_items'), olap('products')];
const join = (left: Operator, right: Operator) => shapeJoin('shuffle', left, right);
const on = (after: Operator, log?: Parameters<typeof shape>[1]) => ({ after: shape(after, log) });

const TREES = {
  'o c i p': join(join(join(o, c), i), p),
  'c {o {i p}}': join(c, join(o, join(i, p))),
  '{o c} {i p}': join(join(o, c), join(i, p)),
  'i {o c} p': join(join(i, join(o, c)), p),
};
const salted = shapeJoin('shuffle', o, c, 'r1$c$1 = r2$c$2');

describe('join order', () =>
  check('doris', [
    ...Object.entries(TREES).flatMap(([order, tree]): Case[] => [
      [order, inside(`LEADING(${order})`, FOUR), 'satisfied', on(tree)],
      [`${order}, not met`, inside(`LEADING(${order})`, FOUR), 'ignored:other-order', on(join(join(join(o, i), p), c))],
    ]),
    ['a mirrored plan', inside('LEADING(c o)'), 'ignored:sides-swapped', on(join(o, c))],
    [
      'a method belongs to its right operand',
      inside('LEADING(o c broadcast i)', THREE),
      'satisfied',
      on(shapeJoin('broadcast', join(o, c), i)),
    ],
    [
      'a method on another join',
      inside('LEADING(o broadcast c i)', THREE),
      'ignored:other-movement',
      { ...on(shapeJoin('broadcast', join(o, c), i)), says: 'the order holds, but' },
    ],
    ['skew in LEADING', inside('LEADING(o shuffle[skew(o.customer_id(0))] c)'), 'satisfied', on(salted)],
    [
      'ORDERED',
      inside('ORDERED', THREE),
      'effective',
      { before: shape(join(join(o, i), c)), ...on(join(join(o, c), i)) },
    ],
    ['ORDERED, not met', inside('ORDERED', THREE), 'ignored:other-order', on(join(join(o, i), c))],
    ['ORDERED without SQL', undefined, 'unverifiable:needs-sql', { ...on(join(o, c)), hints: ['ORDERED'] }],
  ]));

const SKEW = 'JOIN [shuffle[skew(o.customer_id(0))]]';
const old = (spec: string) =>
  op('hashJoin[INNER_JOIN] hashCondition=((a = b)) otherCondition=()', o, op(`PhysicalDistribute${spec}`, c));

describe('brackets', () =>
  check('doris', [
    ['broadcast', joined('JOIN [broadcast]'), 'satisfied', on(shapeJoin('broadcast', o, c))],
    ['broadcast of the other side', joined('JOIN [broadcast]'), 'ignored:probe-side', on(shapeJoin('broadcast', c, o))],
    ...['shuffle', 'bucketShuffle', 'colocated'].map(
      (mode): Case => [`shuffle, met by ${mode}`, joined('JOIN [shuffle]'), 'satisfied', on(shapeJoin(mode, o, c))],
    ),
    ['shuffle, not met', joined('JOIN [shuffle]'), 'ignored:other-movement', on(shapeJoin('broadcast', o, c))],
    [
      'a nested loop takes none',
      joined('JOIN [broadcast]'),
      'ignored:no-equality',
      on(op('NestedLoopJoin[INNER_JOIN](a < b)', o, c)),
    ],
    ['the exchanges of 2.1', joined('JOIN [broadcast]'), 'satisfied', on(old('[DistributionSpecReplicated]'))],
    ['those of 2.0', joined('JOIN [broadcast]'), 'unverifiable:not-in-this-form', on(old(''))],
    ['skew', joined(SKEW), 'satisfied', on(salted)],
    ['skew, not salted', joined(SKEW), 'ignored:rewrite-not-applied', on(join(o, c))],
  ]));

const RULE = inside('USE_CBO_RULE(push_down_agg_through_join)');
const DISAGREES = { warns: ['log-disagrees'] };
const pushed = join(op('hashAgg[LOCAL]', o), c);

describe('the Hint log', () =>
  check('doris', [
    [
      'Used is no proof',
      inside('LEADING(c o)'),
      'ignored:sides-swapped',
      { ...on(join(o, c), { used: 'leading(c o )' }), ...DISAGREES },
    ],
    [
      'UnUsed, with the shape anyway',
      inside('LEADING(o c)'),
      'ignored:engine-unused',
      { ...on(join(o, c), { unused: 'leading(o c)' }), ...DISAGREES },
    ],
    [
      'an error',
      inside('LEADING(o c)'),
      'invalid:engine-error',
      { ...on(join(o, c), { error: 'leading(o c) Msg:JoinType can not be null' }), says: 'JoinType' },
    ],
    [
      'one entry for two brackets',
      `SELECT * ${THREE.replaceAll('JOIN', 'JOIN [broadcast]')}`,
      'satisfied, ignored:other-movement',
      on(join(shapeJoin('broadcast', o, c), i), { used: '[broadcast]_1' }),
    ],
    [
      'it lacks a LEADING',
      inside('LEADING(o c) USE_CBO_RULE(r)'),
      'ignored:not-in-log, satisfied',
      on(join(o, c), { used: 'use_r' }),
    ],
    [
      'it may lack a bracket',
      inside('ORDERED', TWO.replace('JOIN', 'JOIN [shuffle]')),
      'satisfied, satisfied',
      on(join(o, c), { used: 'ORDERED' }),
    ],
    [
      'a rule that changed the plan',
      RULE,
      'effective',
      { before: shape(join(o, c)), ...on(pushed, { used: 'use_push_down_agg_through_join' }) },
    ],
    [
      'a rule that did not',
      RULE,
      'redundant',
      { before: shape(pushed), ...on(pushed, { used: 'use_push_down_agg_through_join' }) },
    ],
    [
      'a rule that is UnUsed',
      inside('NO_USE_CBO_RULE(x)'),
      'ignored:engine-unused',
      on(pushed, { unused: 'no_use_x' }),
    ],
    ['a rule without a log', RULE, 'unverifiable:not-in-plans', { before: shape(join(o, c)), ...on(pushed) }],
  ]));

const [base, daily] = [fragment(rollup('orders', 'orders')), fragment(rollup('orders', 'daily'))];
const both = (one: string, other: string) =>
  fragment(op('VHASH JOIN', 'join op: INNER JOIN(COLOCATE[])[]', rollup('orders', one), rollup('customers', other)));

describe('views and variables', () =>
  check('doris', [
    ['USE_MV', inside('USE_MV(orders.daily)', ONE), 'effective', { before: base, after: daily }],
    ['USE_MV, not met', inside('USE_MV(orders.daily)', ONE), 'ignored:rewrite-not-applied', { after: base }],
    [
      "another table's rollup of that name",
      inside('USE_MV(orders.daily)'),
      'ignored:rewrite-not-applied',
      { after: both('orders', 'daily') },
    ],
    [
      'one of two views',
      inside('USE_MV(orders.daily, customers.named)'),
      'unverifiable:partly-applied',
      { after: both('daily', 'customers') },
    ],
    ['a form that hides rollups', inside('USE_MV(orders.daily)', ONE), 'unverifiable:not-in-this-form', on(o)],
    ['NO_USE_MV', inside('NO_USE_MV(orders.daily)', ONE), 'effective', { before: daily, after: base }],
    ['NO_USE_MV, not met', inside('NO_USE_MV(orders.daily)', ONE), 'ignored:rewrite-not-applied', { after: daily }],
    [
      'NO_USE_MV of a view that no plan reads',
      inside('NO_USE_MV(orders.dayly)', ONE),
      'unverifiable:not-in-plans',
      { before: base, after: base },
    ],
    [
      'a variable with a mark',
      inside('SET_VAR(disable_colocate_plan=true)'),
      'ignored:setting-not-reflected',
      { after: both('orders', 'customers') },
    ],
    ['one without', inside('SET_VAR(query_timeout=5)'), 'unverifiable:not-in-plans', on(join(o, c))],
  ]));
