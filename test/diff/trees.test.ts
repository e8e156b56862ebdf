import { expect, test } from 'vitest';
import { analyze } from '../../src/analyze/index.js';
import { diff } from '../../src/diff/index.js';
import { planTrees } from '../../src/diff/trees.js';
import { loadPlan } from '../../src/load/index.js';
import { DIALECT_NAMES } from '../../src/plan/types.js';
import { explain, join, scan } from '../plan/sketch.js';

const [trips, vans, depots] = [scan('trips'), scan('vans'), scan('depots')];
const drawn = (rows: readonly { depth: number; label: string }[]) =>
  rows.map(({ depth, label }) => '  '.repeat(depth) + label);

test.each([
  ['hologres', 'Hash join (left)'],
  ['cloudberry', 'Hash join (left)'],
  ['doris', 'Hash join (left, broadcast)'],
  ['starrocks', 'Hash join (left, broadcast)'],
] as const)('the tree of %s looks like the others', (dialect, label) => {
  const plan = explain(dialect, join(scan('trips', 600, "driver = 'Ada'"), vans, { type: 'left' }));
  expect(drawn(analyze({ plan, dialect }).tree)).toEqual([
    'Gather',
    `  ${label}`,
    '    Seq scan on trips',
    '    Broadcast',
    '      Seq scan on vans',
  ]);
});

test.each(DIALECT_NAMES)('each row stands once and in order on %s', (dialect) => {
  const [before, after] = [join(join(trips, vans), depots), join(join(depots, trips), vans, { move: 'shuffle' })];
  const { trees } = diff({ dialect, before: explain(dialect, before), after: explain(dialect, after), trees: true });
  for (const side of ['before', 'after'] as const) {
    expect(trees?.aligned.flatMap((line) => line[side] ?? [])).toEqual(trees?.[side]?.map((_row, index) => index));
  }
  expect(trees?.before?.filter(({ kind }) => kind === 'join').map(({ status }) => status)).toContain('removed');
  expect(trees?.after.filter(({ kind }) => kind === 'join').map(({ status }) => status)).toContain('added');
});

test('rows are matched by their relations and point at their changes', () => {
  const before = 'Hash Join\n  ->  Seq Scan on trips t\n  ->  Hash\n        ->  Seq Scan on vans v';
  const after =
    'Sort\n  ->  Nested Loop\n        ->  Seq Scan on trips t\n        ->  Index Scan using vans_pkey on vans v';
  const { trees } = diff({ before, after, dialect: 'postgres', trees: true });
  expect(trees?.before?.[0]?.lines).toEqual([1, 3]);
  expect(trees?.after.map(({ label, status, changes }) => [label, status, changes])).toEqual([
    ['Sort', 'added', []],
    ['Nested loop', 'changed', [0]],
    ['Seq scan on trips t', 'same', []],
    ['Index scan on vans v using vans_pkey', 'changed', [1]],
  ]);
  expect(trees?.aligned).toEqual([
    { after: 0 },
    { before: 0, after: 1 },
    { before: 1, after: 2 },
    { before: 2, after: 3 },
  ]);
});

test('one plan alone has no changes, and one row for its partitions', () => {
  const plan = 'Append\n  ->  Seq Scan on trips_2030 t_1\n  ->  Seq Scan on trips_2031 t_2';
  expect(planTrees(undefined, loadPlan({ plan, dialect: 'postgres' }).view, [])).toMatchObject({
    after: [
      {
        depth: 0,
        kind: 'scan',
        label: 'Seq scan on t (2 partitions)',
        lines: [1, 2, 3],
        operators: [0, 1, 2],
        partitions: [
          { depth: 1, label: 'Seq scan on trips_2030', lines: [2] },
          { depth: 1, label: 'Seq scan on trips_2031', lines: [3] },
        ],
        status: 'same',
        changes: [],
      },
    ],
    aligned: [{ after: 0 }],
  });
});

test.each([
  {
    name: 'loops add up and workers overlap',
    plan: `Gather (actual time=1.000..100.000 rows=30 loops=1)
  Workers Planned: 2
  ->  Nested Loop (actual time=1.000..90.000 rows=10 loops=3)
        ->  Parallel Seq Scan on trips (actual time=1.000..20.000 rows=10 loops=3)
        ->  Seq Scan on vans (actual time=1.000..5.000 rows=1 loops=30)`,
    want: [10, 20, 20, 50],
  },
  {
    name: "a CTE's time is not its reader's",
    plan: `Sort (actual time=1.000..100.000 rows=30 loops=1)
  CTE recent
    ->  Seq Scan on trips (actual time=1.000..60.000 rows=30 loops=1)
  ->  CTE Scan on recent (actual time=1.000..70.000 rows=30 loops=1)`,
    want: [30, undefined, 60, 10],
  },
])('own time: $name', ({ plan, want }) => {
  expect(analyze({ plan, dialect: 'postgres' }).tree.map(({ ownTimeMs }) => ownTimeMs)).toEqual(want);
});

test("an engine's own times add up over folded operators and inputs", () => {
  const plan = `Summary
    QueryId: 1
Fragment 0
└──RESULT_SINK
   └──AGGREGATION (id=2) [finalize, update]
      │   TotalTime: 30ms (3.00%) [CPUTime: 30ms]
      └──PROJECT (id=1)
         │   TotalTime: 5ms (0.50%) [CPUTime: 5ms]
         └──OLAP_SCAN (id=0)
                TotalTime: 1s200ms (96.50%) [CPUTime: 200ms, ScanTime: 1s]
                Table: : trips`;
  expect(analyze({ plan }).tree).toMatchObject([
    { label: 'Aggregate', ownTimeMs: 35, timeMs: 1235 },
    { label: 'Seq scan on trips', ownTimeMs: 1200, timeMs: 1200 },
  ]);
});
