import { describe, expect, test } from 'vitest';
import { changesBetween } from '../../src/diff/changes.js';
import { diff } from '../../src/diff/index.js';
import { loadPlan } from '../../src/load/index.js';
import { decisionsOf } from '../../src/plan/decide.js';
import { DIALECT_NAMES, type DialectName } from '../../src/plan/types.js';
import { aggregate, explain, join, type Sketch, scan, union } from '../plan/sketch.js';

const [trips, vans, depots, stops] = [scan('trips'), scan('vans'), scan('depots'), scan('stops')];

function changes(dialect: DialectName, before: Sketch, after: Sketch) {
  return diff({ dialect, before: explain(dialect, before), after: explain(dialect, after, 17) }).changes;
}

function told(before: string, after: string, dialect: DialectName = 'postgres') {
  const [earlier, later] = [before, after].map((plan) => decisionsOf(loadPlan({ plan, dialect }).view));
  return changesBetween(earlier ?? [], later ?? []).map(({ message }) => message);
}

describe.each(DIALECT_NAMES)('%s', (dialect) => {
  const late = scan('trips', 600, 'day = 9');
  const early = scan('trips', 600, 'day = 1');
  const shuffled = { move: 'shuffle' } as const;

  test.each<[string, Sketch, Sketch, string[]]>([
    ['the same plan', join(join(trips, vans), trips), join(join(trips, vans), trips), []],
    ['other estimates and literals', join(early, vans), join(late, scan('vans', 9e6)), []],
    ['swapped sides', join(trips, vans), join(vans, trips), ['build side: vans → trips']],
    ['swapped sides of a self-join', join(early, late), join(late, early), ['build side: trips#2 → trips']],
    [
      'a swap above a repeated table',
      join(join(trips, vans), trips, shuffled),
      join(trips, join(trips, vans), shuffled),
      ['build side: trips#2 → (trips vans)'],
    ],
    [
      'another method',
      join(trips, vans),
      join(trips, vans, { method: 'loop' }),
      ['(trips vans): hash join → nested loop'],
    ],
    ['more stages', aggregate(trips, 1), aggregate(trips, 2), ['aggregation of trips: 1 stage → 2 stages']],
    [
      'another order, without the joins above it',
      join(join(join(trips, vans), depots), stops),
      join(join(join(trips, depots), vans), stops),
      ['join order: ((trips vans) depots) → ((trips depots) vans)'],
    ],
    [
      'a relation removed',
      join(join(trips, vans), depots),
      join(trips, vans),
      ['join order: ((trips vans) depots) → (trips vans)', 'depots is no longer read'],
    ],
    [
      'branches that changed alike',
      union(Array.from({ length: 50 }, (_, index) => aggregate(scan(`log${index}`), 1))),
      union(Array.from({ length: 50 }, (_, index) => aggregate(scan(`log${index}`), 2))),
      ['aggregation of log0: 1 stage → 2 stages, and 49 more like it'],
    ],
  ])('%s', (_name, before, after, want) => {
    const found = changes(dialect, before, after).filter(({ kind }) => kind !== 'movement');
    expect(found.map(({ message }) => message)).toEqual(want);
  });

  test('stored decisions give the same changes', () => {
    const [before, after] = [join(join(trips, vans), depots), join(join(depots, trips), vans, shuffled)];
    const [earlier = [], later = []] = [before, after].map((sketch) =>
      decisionsOf(loadPlan({ dialect, plan: explain(dialect, sketch) }).view),
    );
    const stored = earlier.map((decision) => ({ ...decision, nodes: [] }));
    const withoutLines = changes(dialect, before, after).map(
      ({ lines: _lines, operators: _operators, ...rest }) => rest,
    );
    expect(withoutLines.length).toBeGreaterThan(0);
    expect(changesBetween(stored, later)).toMatchObject(withoutLines);
  });
});

test.each([
  ['hologres', ['trips is now redistributed', 'vans is now redistributed (was broadcast)']],
  ['cloudberry', ['trips is now redistributed', 'vans is now redistributed (was broadcast)']],
  ['doris', ['(trips vans): broadcast join → shuffle join']],
  ['starrocks', ['(trips vans): broadcast join → shuffle join']],
] as const)('movement on %s', (dialect, want) => {
  const found = changes(dialect, join(trips, vans), join(trips, vans, { move: 'shuffle' }));
  expect(found.map(({ message }) => message)).toEqual(want);
});

test.each(['hologres', 'doris', 'starrocks'] as const)('a runtime filter on %s', (dialect) => {
  expect(changes(dialect, join(trips, vans), join(trips, vans, { runtimeFilter: true }))).toMatchObject([
    { kind: 'runtime-filter', relations: ['trips', 'vans'], message: '(trips vans) now builds a runtime filter' },
  ]);
});

test('a new order points at the joins that came and went', () => {
  const [change] = changes('postgres', join(join(trips, vans), depots), join(join(trips, depots), vans));
  expect(change).toMatchObject({ kind: 'join-order', key: 'depots trips vans', lines: { before: [3], after: [3] } });
});

test('the optimizer comes first', () => {
  const after = explain('cloudberry', join(vans, trips)).replace('GPORCA', 'Postgres-based planner');
  expect(told(explain('cloudberry', join(trips, vans)), after, 'cloudberry').slice(0, 2)).toEqual([
    'optimizer: GPORCA → Postgres planner',
    'build side: vans → trips',
  ]);
});

describe('what a form of EXPLAIN hides is no change', () => {
  const shape = (mode: string) => `PhysicalResultSink
--hashJoin[INNER_JOIN${mode}] hashCondition=((trips.a = vans.b)) otherCondition=()
----PhysicalOlapScan[trips]
----PhysicalOlapScan[vans]`;

  test('hidden exchanges', () => {
    expect(told(shape(''), shape(' broadcast'), 'doris')).toEqual([]);
    expect(told(shape(' colocated'), shape(' broadcast'), 'doris')).toEqual([
      '(trips vans): colocated join → broadcast join',
    ]);
  });

  test('runtime filters that only VERBOSE prints', () => {
    const brief = explain('starrocks', join(trips, vans)).replaceAll('cardinality: ', 'cardinality=');
    expect(told(brief, explain('starrocks', join(trips, vans, { runtimeFilter: true })), 'starrocks')).toEqual([]);
  });

  test('one of several possible distributions', () => {
    const moving = (...distributions) => [{ kind: 'movement', key: 'a b', choices: [{ distributions }], nodes: [] }];
    expect(changesBetween(moving('bucket-shuffle', 'shuffle'), moving('shuffle'))).toEqual([]);
    expect(changesBetween(moving('bucket-shuffle', 'colocate'), moving('shuffle'))).toHaveLength(1);
  });
});

const partitions = (count: number, read: (table: string) => string) =>
  ['Append', ...Array.from({ length: count }, (_, index) => `  ->  ${read(`trips_${index}`)} t_${index + 1}`)].join(
    '\n',
  );
const byIndex = (table: string) => `Index Scan using ${table}_pkey on ${table}`;

test.each([
  {
    name: 'a scan',
    before: 'Index Scan using trips_pkey on trips t',
    after: 'Seq Scan on trips t',
    want: ['t: index scan using trips_pkey → seq scan'],
  },
  {
    name: '2,000 partitions',
    before: partitions(2000, byIndex),
    after: partitions(2000, (table) => `Seq Scan on ${table}`),
    want: ['t: index scan using *_pkey → seq scan'],
  },
  { name: 'one more partition', before: partitions(3, byIndex), after: partitions(4, byIndex), want: [] },
  {
    name: 'pruning lost on PostgreSQL, which prints no total',
    before: 'Seq Scan on trips_7 t',
    after: partitions(24, (table) => `Seq Scan on ${table}`),
    want: ['t now reads 24 partitions (was 1 partition)'],
  },
  { name: 'a few partitions more', before: `${byIndex('trips_7')} t`, after: partitions(5, byIndex), want: [] },
  {
    name: 'another index on a table that is spelt like a partition',
    before: 'Index Scan using by_van on trips_v2 t',
    after: 'Index Scan using by_day on trips_v2 t',
    want: ['t: index scan using by_van → index scan using by_day'],
  },
  {
    name: 'there, an index that differs only by its number',
    before: 'Index Scan using ix1 on trips_v7 t',
    after: 'Index Scan using ix3 on trips_v7 t',
    want: ['t: index scan using ix1 → index scan using ix3'],
  },
  {
    name: 'a hash aggregate that becomes a sort',
    before: 'HashAggregate\n  ->  Seq Scan on trips',
    after: 'GroupAggregate\n  ->  Sort\n        ->  Seq Scan on trips',
    want: ['aggregation of trips: hashed → sorted'],
  },
  {
    name: 'a cache',
    before: 'Nested Loop\n  ->  Seq Scan on trips\n  ->  Seq Scan on vans',
    after: 'Nested Loop\n  ->  Seq Scan on trips\n  ->  Memoize\n        ->  Seq Scan on vans',
    want: ['(trips vans) now memoizes its inner side'],
  },
  {
    name: 'branches that a Parallel Append reorders',
    before: 'Append\n  ->  Seq Scan on trips\n  ->  Index Scan using trips_pkey on trips trips_1',
    after: `Gather
  Workers Planned: 2
  ->  Parallel Append
        ->  Index Scan using trips_pkey on trips trips_1
        ->  Parallel Seq Scan on trips`,
    want: ['trips: serial → 2 workers'],
  },
])('$name', ({ before, after, want }) => expect(told(before, after)).toEqual(want));

test('a deep join is told briefly', () => {
  const tables = Array.from({ length: 300 }, (_, index) => scan(`t${index}`));
  const chain = (inputs: Sketch[]) => inputs.reduce((outer, inner) => join(outer, inner));
  const found = changes('doris', chain(tables), chain(tables.toReversed()));
  expect(found.map(({ kind }) => kind)).toEqual(['join-order']);
  expect(found[0]?.message.length).toBeLessThan(500);
});

test('what a cut-off plan lacks is no change', () => {
  const before = explain('postgres', join(trips, vans));
  const result = diff({ dialect: 'postgres', before, after: before.split('\n').slice(0, -1).join('\n') });
  expect(result).toMatchObject({ changes: [], incomplete: { input: 'after' } });
});

test('one plan is too few', () => {
  expect(() => diff({ after: explain('postgres', trips) })).toThrow(/two plans/);
});

test('a reordering of many relations is told by its lowest new join', () => {
  const planOf = (order) =>
    explain(
      'postgres',
      [...order].map((name) => scan(name)).reduce((outer, inner) => join(outer, inner)),
    );
  const { changes } = diff({ before: planOf('abcdefgh'), after: planOf('abhdefgc') });
  expect(changes[0].message).toBe('join order: (a b) now meets h first, and 5 of the 7 joins are new');
});

test('a partition-wise join folds without the SQL', () => {
  const plan = (method: string) =>
    [1, 2].reduce(
      (text, n) =>
        `${text}\n  ->  ${method}\n        ->  Seq Scan on trips_p${n} t_${n}\n        ->  Seq Scan on vans_p${n} v_${n}`,
      'Append',
    );
  expect(told(plan('Merge Join'), plan('Nested Loop'))).toEqual(['(t v): merge join → nested loop']);
});

test('a rollup is no change against a form that cannot show it', () => {
  const shape = 'PhysicalResultSink\n--PhysicalOlapScan[trips]';
  const fragment = (index: string) =>
    `PLAN FRAGMENT 0\n  VRESULT SINK\n\n  0:VOlapScanNode\n     TABLE: fleet.trips(${index}), PREAGGREGATION: ON`;
  expect(diff({ before: shape, after: fragment('by_day') }).changes).toEqual([]);
  expect(diff({ before: fragment('by_day'), after: shape }).changes).toEqual([]);
  expect(diff({ before: fragment('trips'), after: fragment('by_day') }).changes).toMatchObject([{ kind: 'scan' }]);
});

test.each([
  [[1, 730], [730, 730], true],
  [[365, 730], [731, 731], true],
  [[1, 730], [700, 730], true],
  [[730, 730], [1, 730], true],
  [[1, 730], [300, 730], false],
  [[366, 730], [730, 730], false],
  [[1, 1], [2, 2], false],
])('partitions read of all, %j and then %j: changed is %s', (before, after, isChanged) => {
  const plan = ([read, total]) =>
    `Dynamic Seq Scan on trips\n  Number of partitions to scan: ${read} (out of ${total})\nOptimizer: GPORCA`;
  const { changes } = diff({ before: plan(before), after: plan(after) });
  expect(changes.map(({ kind }) => kind)).toEqual(isChanged ? ['pruning'] : []);
});

test('the schema tells that a plan reads all partitions', () => {
  const [before, after] = [2, 4].map((count) => partitions(count, (table) => `Seq Scan on ${table}`));
  const tables = after.match(/trips_\w+/g).map((table) => `CREATE TABLE ${table} PARTITION OF trips DEFAULT`);
  const schema = ['CREATE TABLE trips (id int) PARTITION BY LIST (id)', ...tables];
  const messages = (ddl) => diff({ before, after, schema: ddl }).changes.map(({ message }) => message);
  expect(messages(schema)).toEqual(['t now reads 4 of 4 partitions (was 2 partitions)']);
  expect(messages([...schema, 'CREATE TABLE trips_next PARTITION OF trips DEFAULT'])).toEqual([]);
});

test('on one line of JSON, a change marks only its own operator', () => {
  const read = (table, type) => ({
    'Node Type': type,
    'Relation Name': table,
    Alias: table,
    'Index Name': type === 'Seq Scan' ? undefined : 'by_id',
  });
  const plan = (type) =>
    JSON.stringify([
      {
        Plan: {
          'Node Type': 'Nested Loop',
          'Join Type': 'Inner',
          Plans: [read('trips', 'Seq Scan'), read('vans', type)],
        },
      },
    ]);
  const { changes, trees } = diff({ before: plan('Seq Scan'), after: plan('Index Scan'), trees: true });
  expect(changes).toMatchObject([{ lines: { after: [1] }, operators: { before: [2], after: [2] } }]);
  expect(trees.after.map(({ status }) => status)).toEqual(['same', 'same', 'changed']);
});

test('an inner join that faces a semi join is not drawn as unchanged', () => {
  const plan = (name) => `${name}\n  ->  Seq Scan on trips\n  ->  Seq Scan on vans`;
  const { trees } = diff({ before: plan('Nested Loop'), after: plan('Nested Loop Semi Join'), trees: true });
  expect([trees.before[0].status, trees.after[0].status]).toEqual(['changed', 'changed']);
});
