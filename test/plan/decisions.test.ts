import { describe, expect, test } from 'vitest';
import { loadPlan } from '../../src/load/index.js';
import { decisionsOf } from '../../src/plan/decide.js';
import { relationsIn, subjectOf } from '../../src/plan/keys.js';
import { DIALECT_NAMES, type DialectName } from '../../src/plan/types.js';
import { decisionWords } from '../../src/plan/wording.js';
import { aggregate, explain, join, scan, union } from './sketch.js';

function decide(plan: string, dialect: DialectName = 'postgres', sql?: string) {
  return decisionsOf(loadPlan({ plan, dialect, sql }).view);
}

function listed(plan: string, dialect?: DialectName, sql?: string) {
  return decide(plan, dialect, sql).map((one) => `${one.kind} | ${one.key} | ${decisionWords(one)}`);
}

describe.each(DIALECT_NAMES)('%s', (dialect) => {
  const sketch = aggregate(join(join(scan('trips'), scan('vans')), scan('depots')), 2);

  test('states the order, sides, methods, scans and aggregation', () => {
    expect(listed(explain(dialect, sketch), dialect)).toEqual(
      expect.arrayContaining([
        'join-order | depots trips vans | ((trips vans) depots)',
        'build-side | depots trips vans | depots',
        'build-side | trips vans | vans',
        'join-method | trips vans | hash join',
        'scan | trips | seq scan',
        'aggregation | depots trips vans | 2 stages',
      ]),
    );
  });

  test('is free of costs and ids', () => {
    expect(listed(explain(dialect, sketch, 40), dialect)).toEqual(listed(explain(dialect, sketch), dialect));
  });

  test('numbers repeats, so that no two decisions share a kind and key', () => {
    const branch = join(scan('trips'), scan('vans'));
    const joins = decide(explain(dialect, union([branch, branch])), dialect).filter(
      ({ kind }) => kind === 'join-method',
    );
    expect(joins.map(({ key }) => key)).toEqual(['trips vans', 'trips#2 vans#2']);
  });

  test('keeps the key of a join over a wide union short', () => {
    const wide = union(Array.from({ length: 300 }, (_, index) => scan(`log${index}`)));
    const decision = decide(explain(dialect, join(wide, scan('vans'))), dialect).find(
      ({ kind }) => kind === 'join-method',
    );
    expect(relationsIn(decision?.key ?? '')).toHaveLength(9);
  });
});

test.each([
  ['postgres', []],
  ['hologres', ['movement | vans | broadcast', 'runtime-filter | trips vans | none']],
  ['cloudberry', ['optimizer | query | GPORCA', 'movement | vans | broadcast']],
  ['doris', ['movement | trips vans | broadcast join', 'runtime-filter | trips vans | none']],
  ['starrocks', ['movement | trips vans | broadcast join', 'runtime-filter | trips vans | none']],
] as const)('%s makes only the decisions that its plans show', (dialect, expected) => {
  const all = listed(explain(dialect, join(scan('trips'), scan('vans'))), dialect);
  expect(all.filter((line) => /^(movement|runtime-filter|optimizer)/.test(line))).toEqual(expected);
});

test('a movement lists its exchange and then its join', () => {
  const plan = explain('cloudberry', join(scan('trips'), scan('vans')));
  const lines =
    decide(plan, 'cloudberry')
      .find(({ kind }) => kind === 'movement')
      ?.nodes.map(({ line }) => line) ?? [];
  expect(lines.map((line) => plan.split('\n')[line - 1])).toEqual([
    expect.stringContaining('Broadcast Motion'),
    expect.stringContaining('Hash Join'),
  ]);
});

test.each([
  {
    name: 'partitions fold into their parent',
    plan: `Append
  ->  Index Scan using trips_2030_van_idx on trips_2030 t_1
  ->  Index Scan using trips_2031_van_idx on trips_2031 t_2`,
    want: ['scan | t | index scan using *_van_idx', 'pruning | t | 2 partitions'],
  },
  {
    name: 'so does the one that pruning leaves',
    plan: 'Index Scan using trips_2030_van_idx on trips_2030 t',
    want: ['scan | t | index scan using *_van_idx', 'pruning | t | 1 partition'],
  },
  {
    name: 'partitions may be read in several ways',
    plan: `Append
  ->  Seq Scan on trips_2030 t_1
  ->  Index Only Scan using by_van on trips_2031 t_2`,
    want: ['scan | t | index-only scan using by_van + seq scan', 'pruning | t | 2 partitions'],
  },
  {
    name: 'an index with a name of its own loses only what names its partition',
    plan: `Append
  ->  Index Scan using idx_eu_2030_van on trips_eu_2030 t_1
  ->  Index Scan using idx_us_2031_van on trips_us_2031 t_2`,
    want: ['scan | t | index scan using idx_*_van', 'pruning | t | 2 partitions'],
  },
  {
    name: 'a table that the SQL names is no partition, however it is spelt',
    sql: 'SELECT 1 FROM trips_v2 t',
    plan: 'Index Scan using trips_v2_pkey on trips_v2 t',
    want: ['scan | t | index scan using trips_v2_pkey'],
  },
  {
    name: 'another table under its alias is one, however it is spelt',
    sql: 'SELECT 1 FROM trips t',
    plan: 'Index Scan using north_pkey on north t',
    want: ['scan | t | index scan using *_pkey', 'pruning | t | 1 partition'],
  },
  {
    name: "Greenplum's partitions have no alias, and go by their parent",
    plan: 'Append\n  ->  Seq Scan on trips_1_prt_1\n  ->  Seq Scan on trips_1_prt_other_2_prt_eu',
    want: ['scan | trips | seq scan', 'pruning | trips | 2 partitions'],
  },
  {
    name: 'each stage of an aggregation has its method',
    plan: 'Finalize GroupAggregate\n  ->  Sort\n        ->  Partial HashAggregate\n              ->  Seq Scan on trips',
    want: ['scan | trips | seq scan', 'aggregation | trips | 2 stages', 'aggregation-method | trips | hashed + sorted'],
  },
  {
    name: 'a partition-wise join is one join',
    sql: 'SELECT 1 FROM trips t JOIN stops s ON s.day = t.day',
    plan: `Append
  ->  Nested Loop
        ->  Seq Scan on trips_2030 t_1
        ->  Seq Scan on stops_2030 s_1
  ->  Nested Loop
        ->  Seq Scan on trips_2031 t_2
        ->  Seq Scan on stops_2031 s_2`,
    want: [
      'join-order | s t | (t s)',
      'build-side | s t | s',
      'join-method | s t | nested loop',
      'scan | t | seq scan',
      'scan | s | seq scan',
      'pruning | t | 2 partitions',
      'pruning | s | 2 partitions',
    ],
  },
  {
    name: 'workers, a cache, a leaf that is no table and a name that needs quotes',
    plan: `Gather
  Workers Planned: 2
  ->  Nested Loop
        ->  Parallel Seq Scan on trips "Long Trips"
        ->  Memoize
              Cache Key: "Long Trips".day
              ->  Function Scan on generate_series g`,
    want: [
      'join-order | "Long Trips" g | ("Long Trips" g)',
      'build-side | "Long Trips" g | g',
      'join-method | "Long Trips" g | nested loop',
      'scan | "Long Trips" | seq scan',
      'scan | g | no table',
      'memoize | "Long Trips" g | memoized',
      'parallel | "Long Trips" | 2 workers',
    ],
  },
])('$name', ({ plan, sql, want }) => expect(listed(plan, 'postgres', sql)).toEqual(want));

test('a key reads back as its relations', () => {
  expect(relationsIn('"a ""b"" c"#2 t t#2')).toEqual(['a "b" c', 't']);
  expect(['t', 'a b', 'a b c d e f g h'].map(subjectOf)).toEqual(['t', '(a b)', '(a b c d e f and 2 more)']);
});
