import { describe } from 'vitest';
import { type Case, check } from '../verify/check.js';
import {
  fragment,
  hash,
  hologres,
  modeJoin,
  type Operator,
  olap,
  op,
  seq,
  shape,
  shapeJoin,
  tablet,
} from '../verify/plans.js';
import { inside, joined, marked, ONE, TWO } from '../verify/shop.js';

// Plans that print only tables, so that names are found through the SQL.

const [o, c, i, r] = [olap('orders'), olap('customers'), olap('order_items'), olap('refunds')];
const join = (left: Operator, right: Operator, key?: string) => shapeJoin('shuffle', left, right, key);
const on = (after: Operator) => ({ after: shape(after) });

const staff = tablet('staff');
const managers = tablet('staff', "PREDICATES: 3: grade = 'M'");
const BOSSES = 'SELECT * FROM staff e JOIN [BROADCAST] staff m ON e.boss_id = m.id';
const PEERS = 'SELECT * FROM staff e JOIN [BROADCAST] staff m ON e.team = m.team';
const broadcast = (left: Operator, right: Operator, key: string) => ({
  after: fragment(modeJoin('BROADCAST', left, right, key)),
});

describe('self-joins', () => {
  check('starrocks', [
    ['told apart by their keys', BOSSES, 'satisfied', broadcast(staff, staff, '2: boss_id = 5: id')],
    ['by their keys, the other way round', BOSSES, 'ignored:probe-side', broadcast(staff, staff, '5: id = 2: boss_id')],
    [
      'told apart by a filter',
      `${PEERS} WHERE m.grade = 'M'`,
      'satisfied',
      broadcast(staff, managers, '1: team = 4: team'),
    ],
    [
      'by a filter, the other way round',
      `${PEERS} WHERE m.grade = 'M'`,
      'ignored:probe-side',
      broadcast(managers, staff, '1: team = 4: team'),
    ],
    ['symmetric', PEERS, 'unverifiable:ambiguous-binding', broadcast(staff, staff, '1: team = 4: team')],
    [
      'symmetric, where every reading fails',
      PEERS.replace('BROADCAST', 'SHUFFLE'),
      'ignored:other-movement',
      broadcast(staff, staff, '1: team = 4: team'),
    ],
  ]);
  const sql = inside('LEADING(m e)', 'FROM staff e JOIN staff m ON e.team = m.team');
  check('doris', [
    ['by printed aliases', sql, 'satisfied', on(join(olap('staff(m)'), olap('staff(e)'), 'e.team = m.team'))],
    [
      "a key's sides do not follow the inputs",
      sql,
      'unverifiable:ambiguous-binding',
      on(join(olap('staff'), olap('staff'), 'm.team = e.team')),
    ],
  ]);
});

const DERIVED = `FROM (SELECT * ${TWO}) s JOIN order_items i ON i.order_id = s.id`;
const SEMI = `${TWO} WHERE o.id IN (SELECT order_id FROM refunds)`;
const semi = (left: Operator) => shapeJoin('shuffle', left, r, 'a = b', 'LEFT_SEMI_JOIN');
const LIFTED = `FROM order_items i, (
  SELECT id FROM orders JOIN customers USING (id) UNION ALL SELECT id FROM refunds JOIN customers USING (id)
) u WHERE u.id = i.order_id`;
const VIEW = 'FROM buyers v JOIN order_items i ON i.order_id = v.id';

describe('subqueries and views', () =>
  check('doris', [
    ['a subquery is a subtree', inside('LEADING(i s)', DERIVED), 'satisfied', on(join(i, join(c, o)))],
    ['a subquery pulled apart', inside('LEADING(i s)', DERIVED), 'ignored:other-order', on(join(join(i, o), c))],
    ['a WHERE subquery above the tree', inside('LEADING(c o)', SEMI), 'satisfied', on(semi(join(c, o)))],
    ['a WHERE subquery inside the tree', inside('LEADING(c o)', SEMI), 'satisfied', on(join(c, semi(o)))],
    [
      'a guess at a view is no ground',
      inside('LEADING(i v)', VIEW),
      'unverifiable:needs-schema',
      on(join(i, join(o, c))),
    ],
    [
      'its definition is',
      `CREATE VIEW buyers AS SELECT o.id FROM orders o JOIN customers c USING (id);\n${inside('LEADING(i v)', VIEW)}`,
      'satisfied',
      on(join(i, join(o, c))),
    ],
    [
      'so is a change that only the hint explains',
      inside('LEADING(i v)', VIEW),
      'effective',
      { before: shape(join(join(o, c), i)), ...on(join(i, join(o, c))) },
    ],
    ...(['LEADING(u i)', 'LEADING(i u)'] as const).map(
      (hint): Case => [
        `${hint}, where a join was lifted out of the UNION ALL`,
        inside(hint, LIFTED),
        hint === 'LEADING(u i)' ? 'satisfied' : 'ignored:sides-swapped',
        on(join(join(op('PhysicalUnion', o, r), c), i)),
      ],
    ),
    ['a view on the other side', inside('LEADING(i v)', VIEW), 'ignored:sides-swapped', on(join(join(o, c), i))],
    [
      'two views',
      inside('LEADING(v w)', 'FROM buyers v, sales w'),
      'unverifiable:ambiguous-binding',
      { ...on(join(o, c)), warns: ['sql-mismatch'] },
    ],
    [
      'each UNION branch has its own hint',
      `${inside('LEADING(c o)')} UNION ALL SELECT * FROM order_items i JOIN [broadcast] refunds r USING (id)`,
      'satisfied, ignored:other-movement',
      on(op('PhysicalUnion', join(c, o), join(i, r))),
    ],
  ]));

const cte = (body: string, main: string) => `WITH s AS (${body}) ${main}`;
const consumer = op('PhysicalCteConsumer ( cteId=CTEId#0 )');
const sharing = (producer: Operator, main: Operator) =>
  on(op('PhysicalCteAnchor ( cteId=CTEId#0 )', op('PhysicalCteProducer ( cteId=CTEId#0 )', producer), main));
const BOTH = 'SELECT * FROM s UNION ALL SELECT * FROM s';
const copies = (one: string, other: string) => {
  const copy = (mode: string) => modeJoin(mode, tablet('orders'), tablet('customers'));
  return { after: fragment(op('UNION', copy(one), copy(other))) };
};

const doubling = Array.from({ length: 17 }, (_, at) =>
  at === 0
    ? 'w0 AS (SELECT * FROM orders)'
    : `w${at} AS (SELECT a.* FROM w${at - 1} a JOIN w${at - 1} b ON a.id = b.id)`,
);

describe('CTEs', () => {
  check('doris', [
    [
      'inlined, as an operand',
      cte(`SELECT * ${TWO}`, inside('LEADING(i s)', 'FROM s, order_items i')),
      'satisfied',
      on(join(i, join(o, c))),
    ],
    [
      'shared, with the hint inside',
      cte(inside('LEADING(c o)'), BOTH),
      'satisfied',
      sharing(join(c, o), op('PhysicalUnion', consumer, consumer)),
    ],
    [
      'shared, as an operand',
      cte(`SELECT * ${ONE}`, `${inside('LEADING(c s)', 'FROM s, customers c')} UNION ALL SELECT * FROM s`),
      'ignored:sides-swapped',
      sharing(o, op('PhysicalUnion', join(consumer, c), consumer)),
    ],
    [
      'too many copies for the plan',
      `WITH ${doubling} ${inside('LEADING(x c)', 'FROM w16 x, customers c')}`,
      'unverifiable:ambiguous-binding',
      on(join(join(o, o), c)),
    ],
    ['never read', cte(inside('LEADING(o c)'), `SELECT * ${TWO}`), 'ignored:relation-removed', on(join(o, c))],
  ]);
  check('starrocks', [
    [
      'copied, and met in each copy',
      cte(joined('JOIN [SHUFFLE]'), BOTH),
      'satisfied',
      copies('PARTITIONED', 'PARTITIONED'),
    ],
    [
      'copied, and met in one',
      cte(joined('JOIN [SHUFFLE]'), BOTH),
      'unverifiable:ambiguous-binding',
      copies('PARTITIONED', 'BROADCAST'),
    ],
  ]);
});

describe('relations that are gone', () =>
  check('starrocks', [
    [
      'a pruned join',
      joined('LEFT JOIN [BROADCAST]'),
      'ignored:relation-removed',
      { after: fragment(tablet('orders')) },
    ],
    [
      'a materialized view',
      joined('JOIN [BROADCAST]'),
      'ignored:relation-removed',
      {
        after: fragment(tablet('sales_mv', 'MaterializedView: true')),
        says: 'sales_mv replaced',
        warns: ['sql-mismatch'],
      },
    ],
  ]));

const after = hologres(hash(seq('customers'), seq('orders')));

describe('aliases', () =>
  check(
    'hologres',
    [
      [
        "an alias that is another table's name",
        marked('Leading(orders customers)', 'FROM orders customers, customers orders'),
        'satisfied',
      ],
      ['tables, without SQL', undefined, 'satisfied', { hints: ['Leading(customers orders)'] }],
      ['aliases, without SQL', undefined, 'unverifiable:needs-sql', { hints: ['Leading(c o)'] }],
    ],
    { after },
  ));
