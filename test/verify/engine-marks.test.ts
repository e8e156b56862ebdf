import { describe } from 'vitest';
import { check } from './check.js';
import {
  fragment,
  gporca,
  hash,
  modeJoin,
  type Operator,
  olap,
  op,
  planner,
  renamed,
  seq,
  shape,
  shapeJoin,
  tablet,
} from './plans.js';
import { ahead, inside, joined, ONE, TWO } from './shop.js';

const [o, c] = [olap('orders'), olap('customers')];
const on = (root: Operator) => ({ after: shape(root) });
const plain = shapeJoin('broadcast', o, c);
const filtering = renamed(`${plain.head} build RFs:RF0 id->[customer_id]`, plain);
const CONTRADICTED = 'ignored:setting-not-reflected';

describe("Doris's variables", () =>
  check('doris', [
    ['no runtime filter', inside('SET_VAR(runtime_filter_mode=OFF)'), 'satisfied', on(plain)],
    ['a runtime filter', inside('SET_VAR(runtime_filter_mode=OFF)'), CONTRADICTED, on(filtering)],
    [
      'a bucket shuffle',
      inside('SET_VAR(enable_bucket_shuffle_join=0)'),
      CONTRADICTED,
      on(shapeJoin('bucketShuffle', o, c)),
    ],
    ['the written order', inside('SET_VAR(disable_join_reorder=true)'), 'satisfied', on(plain)],
    [
      'another order',
      inside('SET_VAR(disable_join_reorder=true)'),
      'ignored:sides-swapped',
      on(shapeJoin('broadcast', c, o)),
    ],
  ]));

const preAggregation = (status: string) =>
  fragment(op('VOlapScanNode', `TABLE: shop.orders(orders), PREAGGREGATION: ${status}`));
const PREAGGOPEN = `SELECT * ${ONE} /*+ PREAGGOPEN */`;

describe('PREAGGOPEN', () =>
  check('doris', [
    ['switches it on', PREAGGOPEN, 'effective', { before: preAggregation('OFF'), after: preAggregation('ON') }],
    [
      'leaves it off',
      PREAGGOPEN,
      'ignored:rewrite-not-applied',
      { after: preAggregation('OFF. Reason: no aggregate') },
    ],
    ['does not show in a shape', PREAGGOPEN, 'unverifiable:not-in-this-form', on(o)],
    ['is not read in the select list', inside('PREAGGOPEN', ONE), 'ignored:misplaced-hint'],
  ]));

const stages = (...phases: string[]) => phases.reduceRight((input, phase) => op(`hashAgg[${phase}]`, input), o);
const FOUR_STAGES = on(stages('DISTINCT_GLOBAL', 'DISTINCT_LOCAL', 'GLOBAL', 'LOCAL'));
const DISTINCT = `SELECT count(DISTINCT [skew] customer_id) ${ONE}`;
const SALTED = joined('JOIN [shuffle[skew(o.customer_id(1))]]');
const keyed = (key: string) => on(op(`hashJoin[INNER_JOIN] hashCondition=((${key})) otherCondition=()`, o, c));

describe("Doris's skew rewrites", () =>
  check('doris', [
    ['four stages under GROUP BY', `${DISTINCT} GROUP BY day`, 'satisfied', FOUR_STAGES],
    ['four stages that any DISTINCT may take', DISTINCT, 'unverifiable:not-in-this-form', FOUR_STAGES],
    ['two stages', `${DISTINCT} GROUP BY day`, 'ignored:rewrite-not-applied', on(stages('GLOBAL', 'LOCAL'))],
    ['a salted key, with exchanges hidden', SALTED, 'satisfied', keyed('r1$c$1 = r2$c$2')],
    ['a plain key, with exchanges hidden', SALTED, 'ignored:rewrite-not-applied', keyed('a = b')],
  ]));

const NO_REWRITE = inside('SET_VAR(enable_materialized_view_rewrite=false)');
const tables = fragment(modeJoin('BROADCAST', tablet('orders'), tablet('customers')));
const NO_COLOCATION = inside('SET_VAR(disable_colocate_join=true)');

describe('what StarRocks does not show', () =>
  check('starrocks', [
    ["the query's own tables", NO_REWRITE, 'satisfied', { after: tables }],
    [
      'another table in their place',
      NO_REWRITE,
      'unverifiable:not-in-this-form',
      { after: fragment(tablet('totals')), warns: ['sql-mismatch'] },
    ],
    [
      'one tree out of a plan',
      NO_COLOCATION,
      'unverifiable:not-in-this-form',
      { after: tables.replace(/^.*SINK\n/s, '') },
    ],
    [
      'joins that a baseline supplied',
      joined('JOIN [BROADCAST]'),
      'unverifiable:overridden',
      { after: `Using baseline plan[7]\n${tables}`, warns: ['stored-plan'] },
    ],
    [
      'a plan shows that the build takes a skew column of the right side',
      joined('JOIN [skew|c.id(1)]'),
      'satisfied',
      { after: fragment(modeJoin('PARTITIONED', tablet('orders'), tablet('customers'), '7: rand_col = 9: cast')) },
    ],
    ['no plan at all', NO_COLOCATION, 'unverifiable:not-in-this-form', { after: 'Explain String\nNOT AVAILABLE' }],
    [
      'cache statistics',
      `SELECT * ${ONE} [_CACHE_STATS_]`,
      'satisfied',
      { after: fragment(op('CacheStatsScan', 'Table: orders')) },
    ],
  ]));

const serial = planner(seq('orders o'));
const parallel = planner(op('Parallel Seq Scan on orders o')).replace('3:1', '6:1');
const workers = (count: string) => ahead(`Parallel(o ${count})`, ONE);

describe("Cloudberry's parallel plans", () =>
  check('cloudberry', [
    ['two workers on three segments', workers('2 hard'), 'effective', { before: serial, after: parallel }],
    ['not three', workers('3 hard'), 'ignored:other-parallelism', { before: serial, after: parallel }],
    ['the segments are unknown', workers('3 hard'), 'unverifiable:needs-before', { after: parallel }],
    ['no number of segments gives four', workers('4 hard'), 'ignored:other-parallelism', { after: parallel }],
    ['none', workers('0'), 'ignored:other-parallelism', { after: parallel }],
    ['none, by a setting', ahead('Set(max_parallel_workers_per_gather 0)', ONE), CONTRADICTED, { after: parallel }],
  ]));

const overLimit = gporca(hash(op('Limit', seq('orders o')), seq('customers c')));
const unaliased = { after: gporca(hash(seq('orders'), seq('customers'))) };
const ON_VIEW = ahead('HashJoin(v c)', TWO.replace('orders o', 'sales v').replace('o.', 'v.'));

describe("GPORCA's names", () =>
  check('cloudberry', [
    [
      'a CTE',
      `/*+ HashJoin(s c) */ WITH s AS (SELECT * ${ONE} LIMIT 5) SELECT * FROM s JOIN customers c USING (id)`,
      'ignored:not-a-table',
      { after: overLimit },
    ],
    ['a known view', `CREATE VIEW sales AS SELECT * FROM orders;\n${ON_VIEW}`, 'ignored:not-a-table', unaliased],
    [
      'a table behind its alias, in a plan without a footer',
      ahead('SeqScan(orders)'),
      'ignored:name-behind-alias',
      { after: unaliased.after.replace('Optimizer: GPORCA', '') },
    ],
    ['what may be a view', ON_VIEW, 'unverifiable:needs-schema', unaliased],
  ]));
