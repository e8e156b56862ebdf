import { describe } from 'vitest';
import { check } from './check.js';
import { hash, loop, type Operator, op, postgres, report, seq } from './plans.js';

const [o, c, i] = [seq('orders o'), seq('customers c'), seq('items i')];
const on = (after: Operator, before?: Operator) => ({ after: postgres(after), before: before && postgres(before) });

describe('a join hint that reaches into a view of which nothing is known', () => {
  const sql = (hints: string) => `/*+ ${hints} */ SELECT * FROM customers c JOIN recent r USING (id)`;
  const changed = on(loop(c, o), hash(c, o));
  const TWO = sql('NestLoop(c o) Set(enable_hashjoin off)');
  const lookup = op('Index Scan using by_customer on orders o', 'Index Cond: (customer_id = c.id)');
  check('postgres', [
    ['passes where it alone can have changed the plan', sql('NestLoop(c o)'), 'effective', changed],
    ['but not where another hint can have', TWO, 'unverifiable:needs-schema, effective', changed],
    [
      'unless the log calls it used',
      TWO,
      'effective, effective',
      { ...changed, after: report({ used: ['NestLoop(c o)', 'Set(enable_hashjoin off)'] }) + changed.after },
    ],
    [
      'or a join condition is handed into the view',
      TWO,
      'effective, effective',
      on(op('Nested Loop', c, lookup), hash(c, o)),
    ],
    [
      "or the unhinted plan splits the view's tables",
      sql('NestLoop(c o i) Set(enable_hashjoin off)'),
      'effective, effective',
      on(loop(c, loop(o, i)), hash(hash(c, o), i)),
    ],
  ]);
});

describe('a table in a view, under an alias that the statement has too', () =>
  check('postgres', [
    [
      'is no partition, and so does not answer to its own name',
      '/*+ SeqScan(orders) */ SELECT * FROM recent r JOIN offers o USING (id)',
      'ignored:unknown-name',
      on(hash(o, seq('offers o_1'))),
    ],
  ]));

describe('no false alarm where a name can stand for more than it seems to', () =>
  check('postgres', [
    [
      'a subquery that may be planned apart, and is named like its table',
      `/*+ HashJoin(c o) */ SELECT * FROM customers c
        JOIN (SELECT o.id, ticket() FROM orders o JOIN items i USING (id)) o USING (id)`,
      'unverifiable:ambiguous-binding',
      on(hash(c, hash(o, i))),
    ],
  ]));
