import { describe } from 'vitest';
import { check } from './check.js';
import { costed, hash, hologres, loop, type Operator, op, seq } from './plans.js';
import { marked, ONE, THREE, TWO } from './shop.js';

const read = (table: string) => op('Local Gather', seq(table));
const [o, c, i] = [read('orders'), read('customers'), read('order_items')];
const on = (after: Operator) => ({ after: hologres(after) });
const from = (before: Operator, after: Operator) => ({ before: hologres(before), after: hologres(after) });
const MANUAL = { warns: ['manual-disagrees'] };
const [many, few] = [costed(seq('orders'), 9000), costed(seq('customers'), 10)];

describe('joins', () =>
  check('hologres', [
    ['HashJoin', marked('HashJoin(c o)'), 'effective', from(loop(o, c), hash(o, c))],
    ['NestLoop', marked('NestLoop(o c)'), 'ignored:other-method', on(hash(o, c))],
    [
      'a method does not make its join',
      marked('HashJoin(o c)', THREE),
      'ignored:join-not-formed',
      { ...on(hash(hash(o, i), c)), fix: 'add Leading(o c)' },
    ],
    ['a flat Leading fixes the sides', marked('Leading(o c)'), 'effective', from(hash(few, many), hash(many, few))],
    ["the manual's sides", marked('Leading(c o)'), 'ignored:sides-swapped', { ...on(hash(o, c)), ...MANUAL }],
    [
      "written by the manual's rule",
      marked('Leading(c o)'),
      'effective',
      { ...from(hash(many, few), hash(few, many)), ...MANUAL, says: 'builds the hash table' },
    ],
    ['pairs', marked('Leading(i (o c))', THREE), 'satisfied', on(hash(i, hash(o, c)))],
    ['a list is left-deep', marked('Leading(i o c)', THREE), 'ignored:other-order', on(hash(i, hash(o, c)))],
    [
      "an INSERT's target",
      `INSERT /*+HINT Leading(sales (o c)) */ INTO sales SELECT * ${TWO}`,
      'satisfied',
      on(op('Insert', hash(read('sales'), hash(o, c)))),
    ],
    [
      'a view that the plan obeys',
      `CREATE VIEW buyers AS SELECT * FROM customers; ${marked('Leading(buyers o)', `${ONE}, buyers`)}`,
      'effective',
      { ...from(hash(o, c), hash(c, o)), warns: ['manual-disagrees'], says: 'views' },
    ],
    ['Set', marked('Set(hg_batch_size 512)'), 'unverifiable:not-in-plans', from(hash(o, c), hash(c, o))],
  ]));

const filtering = hash(o, c, 'a = b', 'Runtime Filter Cond: (a = b)');

describe('runtime filters', () =>
  check('hologres', [
    ['built', marked('RuntimeFilter(o c)'), 'effective', from(hash(o, c), filtering)],
    ['not built', marked('RuntimeFilter(o c)'), 'ignored:no-runtime-filter', on(hash(o, c))],
    ['on another join', marked('RuntimeFilter(o c i)', THREE), 'ignored:no-runtime-filter', on(hash(filtering, i))],
    [
      'on a nested loop',
      marked('RuntimeFilter(o c)'),
      'ignored:no-runtime-filter',
      { ...on(loop(o, c)), fix: 'add HashJoin(o c)' },
    ],
  ]));

const broadcast = hash(o, op('Broadcast', c));
const shuffled = hash(op('Redistribution', o), op('Redistribution', c));
const gathered = hash(op('Gather', o), op('Gather', c));

describe('movements', () =>
  check(
    'hologres',
    [
      ['Broadcast', marked('Broadcast(c)'), 'effective', from(shuffled, broadcast)],
      ['Broadcast, not met', marked('Broadcast(c)'), 'ignored:other-movement', on(shuffled)],
      [
        'Broadcast of the probe side',
        marked('Broadcast(o)'),
        'ignored:probe-side',
        { ...on(broadcast), fix: 'add Leading(c o)' },
      ],
      ['NoBroadcast', marked('NoBroadcast(c)'), 'effective', from(broadcast, shuffled)],
      ['NoBroadcast, not met', marked('NoBroadcast(c)'), 'ignored:other-movement', on(broadcast)],
      ['Gather', marked('Gather(c)'), 'satisfied', on(gathered)],
      ['the top Gather and Local Gather do not count', marked('Gather(c)'), 'ignored:other-movement', on(hash(o, c))],
      ['NoGather', marked('NoGather(c)'), 'effective', from(gathered, shuffled)],
      ['NoGather, not met', marked('NoGather(c)'), 'ignored:other-movement', on(gathered)],
      [
        'two names, each or their join',
        marked('Broadcast(o c)', THREE),
        'unverifiable:ambiguous-binding',
        on(hash(i, op('Broadcast', hash(o, c)))),
      ],
      [
        "a subquery's broadcast is not its table's",
        `SELECT * ${ONE}, (${marked('Broadcast(c)', 'FROM customers c GROUP BY 1')}) s`,
        'ignored:join-not-formed',
        on(hash(o, op('Broadcast', op('HashAggregate', c)))),
      ],
    ],
    { engineVersion: '3.0' },
  ));

describe('errors', () =>
  check('hologres', [
    [
      'no plan',
      marked('NestLoop(o c)'),
      'ignored:no-plan-possible',
      { after: 'ERROR: ORCA failed to produce a plan : No plan has been computed for required properties\n' },
    ],
    [
      'another error',
      marked('NestLoop(o c)'),
      'invalid:statement-rejected',
      { after: 'ERROR:  permission denied for table orders\n' },
    ],
  ]));

describe('an unknown operator where an exchange would be', () =>
  check(
    'hologres',
    ['Broadcast(c)', 'NoBroadcast(c)'].map((hint) => [hint, marked(hint), 'unverifiable:unknown-operator']),
    on(hash(o, op('Replicate Shards', c))),
  ));
