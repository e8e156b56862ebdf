import { describe, expect, test } from 'vitest';
import { loadPlan } from '../../src/load/index.js';
import { decisionsOf } from '../../src/plan/decisions.js';
import { relationsIn, subjectOf } from '../../src/plan/keys.js';
import { DIALECT_NAMES, type DialectName } from '../../src/plan/types.js';
import { aggregate, explain, join, scan, union } from './sketch.js';

function decide(plan: string, dialect: DialectName = 'postgres', sql?: string) {
  return decisionsOf(loadPlan({ plan, dialect, sql }).view);
}

function listed(plan: string, dialect?: DialectName, sql?: string) {
  return decide(plan, dialect, sql).map(({ kind, key, value }) => `${kind} | ${key} | ${value}`);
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
  const lines = decide(plan, 'cloudberry').find(({ kind }) => kind === 'movement')?.lines ?? [];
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
    want: ['scan | t | index scan using *_van_idx'],
  },
  {
    name: 'so does the one that pruning leaves',
    plan: 'Index Scan using trips_2030_van_idx on trips_2030 t',
    want: ['scan | t | index scan using *_van_idx'],
  },
  {
    name: 'partitions may be read in several ways',
    plan: `Append
  ->  Seq Scan on trips_2030 t_1
  ->  Index Only Scan using by_van on trips_2031 t_2`,
    want: ['scan | t | index-only scan + seq scan'],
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
