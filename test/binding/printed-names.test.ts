import { describe } from 'vitest';
import { check } from '../verify/check.js';
import { hash, index, loop, type Operator, op, postgres, seq } from '../verify/plans.js';
import { ahead, ONE, TWO } from '../verify/shop.js';

// Plans that print aliases, as PostgreSQL's do.

const [o, c] = [seq('orders o'), seq('customers c')];
const on = (after: Operator) => ({ after: postgres(after) });
const TWICE = `${TWO} UNION ALL SELECT * ${TWO}`;
const second = [seq('orders o_1'), seq('customers c_1')] as const;

describe('repeats', () =>
  check('postgres', [
    [
      'a self-join',
      ahead('IndexScan(b) Leading((b a))', 'FROM orders a, orders b'),
      'satisfied, satisfied',
      on(hash(index('orders b', 'k'), seq('orders a'))),
    ],
    ['both UNION branches', ahead('HashJoin(o c)', TWICE), 'satisfied', on(op('Append', hash(o, c), hash(...second)))],
    [
      'one of them',
      ahead('HashJoin(o c)', TWICE),
      'ignored:partly-applied',
      { ...on(op('Append', hash(o, c), loop(...second))), says: '1 of the 2' },
    ],
    [
      "EXPLAIN's suffix is no name",
      ahead('SeqScan(o_1)', TWICE),
      'ignored:unknown-name',
      on(op('Append', hash(o, c), hash(...second))),
    ],
    [
      "the user's suffix is one",
      ahead('SeqScan(o) IndexScan(o_1)', `${ONE}, orders o_1`),
      'satisfied, satisfied',
      on(hash(o, index('orders o_1', 'k'))),
    ],
  ]));

const WITH = (how: string) =>
  `/*+ ${how} */ WITH s AS MATERIALIZED (SELECT * ${ONE}) SELECT * FROM s JOIN customers c USING (id)`;
const sharing = `Hash Join
  Hash Cond: (s.id = c.id)
  CTE s
    ->  Seq Scan on orders o
  ->  CTE Scan on s
  ->  Hash
        ->  Seq Scan on customers c
`;

describe('levels', () =>
  check('postgres', [
    ['a shared CTE joins under its name', WITH('HashJoin(s c) SeqScan(o)'), 'satisfied, satisfied', { after: sharing }],
    ['its tables do not', WITH('HashJoin(o c)'), 'ignored:name-out-of-scope', { after: sharing }],
    [
      'an inlined CTE joins by its tables',
      WITH('HashJoin(o c)').replace('MATERIALIZED', ''),
      'satisfied',
      on(hash(o, c)),
    ],
    [
      'a grouped subquery without its Subquery Scan',
      ahead('Leading((c s))', `FROM (SELECT id ${ONE} GROUP BY 1) s, customers c`),
      'satisfied',
      on(hash(c, op('HashAggregate', o))),
    ],
    [
      'a sorted one',
      ahead('Leading((c s))', `FROM (SELECT id ${ONE} ORDER BY 1) s, customers c`),
      'satisfied',
      on(hash(c, op('Sort', o))),
    ],
    [
      'ANY_subquery',
      ahead('HashJoin(c ANY_subquery)', `FROM customers c WHERE id IN (SELECT id ${ONE} LIMIT 5)`),
      'satisfied',
      on(hash(c, op('Limit', o))),
    ],
    [
      'into a view',
      ahead('SeqScan(o) HashJoin(o c)', 'FROM recent v, customers c'),
      'satisfied, unverifiable:needs-schema',
      on(hash(o, c)),
    ],
    [
      "a merged view's own name",
      ahead('HashJoin(v c)', 'FROM recent v, customers c'),
      'ignored:not-a-table',
      on(loop(o, c)),
    ],
    [
      'a view that may not be merged',
      ahead('HashJoin(v c)', 'FROM totals v, customers c'),
      'unverifiable:needs-schema',
      on(hash(op('HashAggregate', o), c)),
    ],
    ['a removed join', ahead('NoSeqScan(c)'), 'ignored:relation-removed', on(o)],
  ]));

const EVENTS = 'FROM events e';
const [q1, q2] = [index('events_q1 e_1', 'events_q1_idx'), index('events_q2 e_2', 'events_q2_idx')];
const mixed = op('Append', q1, seq('events_q2 e_2'));

describe('partitions', () =>
  check('postgres', [
    ['all of them', ahead('IndexScan(e)', EVENTS), 'satisfied', on(op('Append', q1, q2))],
    ['some of them', ahead('IndexScan(e)', EVENTS), 'ignored:partly-applied', on(mixed)],
    ['one by its own name', ahead('IndexScan(e) SeqScan(events_q2)', EVENTS), 'satisfied, satisfied', on(mixed)],
    [
      "the parent's index",
      ahead('IndexScan(e events_idx)', EVENTS),
      'unverifiable:not-in-this-form',
      on(op('Append', q1, q2)),
    ],
    [
      'the one that pruning leaves',
      ahead('SeqScan(e)', `${EVENTS}, orders o`),
      'satisfied',
      on(hash(seq('events_q1 e'), o)),
    ],
    ['as one side of a join', ahead('Leading((o e))', `${EVENTS}, orders o`), 'satisfied', on(hash(o, mixed))],
  ]));
