import { describe, expect, test } from 'vitest';
import { analyze } from '../../src/analyze/index.js';
import { DIALECT_NAMES, type DialectName } from '../../src/plan/types.js';
import { aggregate, explain, join, type Sketch, scan, union } from '../plan/sketch.js';

const DISTRIBUTED = DIALECT_NAMES.filter((name) => name !== 'postgres');
const WITH_RUNTIME_FILTERS = ['hologres', 'doris', 'starrocks'] as const;
const shuffle = { move: 'shuffle' } as const;
const [trips, vans] = [(rows: number) => scan('trips', rows), (rows: number) => scan('vans', rows)];

const codesOf = (dialect: DialectName, plan: string, sql?: string) =>
  analyze({ dialect, plan, sql }).findings.map(({ code }) => code);

describe.each<[string, readonly DialectName[], Sketch, Sketch[]]>([
  [
    'large-build-side',
    DIALECT_NAMES,
    join(vans(9000), trips(600_000), shuffle),
    [
      join(vans(300_000), trips(600_000), shuffle),
      join(vans(90), trips(90_000), shuffle),
      join(vans(9000), aggregate(trips(600_000), 1)),
    ],
  ],
  [
    'large-broadcast',
    DISTRIBUTED,
    join(trips(4_500_000), vans(3_000_000)),
    [
      join(trips(4_500_000), vans(3_000_000), shuffle),
      join(trips(9e8), vans(3_000_000)),
      join(trips(900_000), vans(900_000)),
    ],
  ],
  [
    'large-shuffle',
    DISTRIBUTED,
    join(trips(9e6), vans(60), shuffle),
    [
      join(trips(9e6), vans(60)),
      join(trips(9e6), vans(60_000), shuffle),
      join(trips(9e6), vans(60), { ...shuffle, type: 'right' }),
    ],
  ],
  [
    'large-nested-loop',
    DIALECT_NAMES,
    join(trips(90_000), vans(600), { method: 'loop' }),
    [join(trips(9000), vans(600), { method: 'loop' }), join(trips(9e7), vans(3), { method: 'loop' })],
  ],
  [
    'missing-runtime-filter',
    WITH_RUNTIME_FILTERS,
    join(trips(9e6), vans(60), { rows: 6000 }),
    [
      join(trips(9e6), vans(60), { rows: 6000, runtimeFilter: true }),
      join(trips(9e6), vans(60), { rows: 6000, type: 'left' }),
      join(trips(9e6), vans(60), { rows: 6e6 }),
    ],
  ],
])('%s', (code, dialects, faulty, nearMisses) => {
  test.each(dialects)('fires on %s', (dialect) => expect(codesOf(dialect, explain(dialect, faulty))).toEqual([code]));
  test.each(dialects)('lets near misses pass on %s', (dialect) => {
    expect(nearMisses.flatMap((sketch) => codesOf(dialect, explain(dialect, sketch)))).toEqual([]);
  });
  test.each(dialects)('is quiet without numbers on %s', (dialect) => {
    const plan = explain(dialect, faulty).replace(/ {2}\(cost=.*|cardinality.*/g, '');
    expect(codesOf(dialect, plan)).toEqual([]);
  });
});

const measured = (estimate: number, actual: number, loops = 1) =>
  `(cost=0.00..90.00 rows=${estimate} width=8) (actual time=0.010..9.000 rows=${actual} loops=${loops})`;
const spread = (max: number) => `Gather  (cost=0.00..9.00 rows=800000 width=8)
  ->  Seq Scan on trips  (cost=0.00..5.00 rows=800000 width=8)
      [id=2 dop=8 time=90/20/5ms rows=800000(${max}/100000/900) mem=9/9/9KB open=1/0/0ms get_next=89/20/5ms]`;
const planner = explain('cloudberry', trips(600)).replace('GPORCA', 'Postgres-based planner');
const apart = (reason: string) =>
  explain('starrocks', join(trips(9e5), vans(9e5), shuffle)).replace(
    '(PARTITIONED)',
    `$&\n  |  colocate: false, reason: ${reason}`,
  );
const disabledJoin = `Nested Loop
  Disabled: true
  ->  Hash Join
        ->  Seq Scan on trips t
        ->  Hash
              ->  Seq Scan on vans v
  ->  Seq Scan on depots d`;

describe.each<[string, DialectName, string, string, string]>([
  [
    'missing-statistics',
    'hologres',
    explain('hologres', join(trips(1000), vans(60))),
    explain('hologres', join(trips(1001), vans(60))),
    'trips seems to have no statistics, so its 1,000 estimated rows may be far off.',
  ],
  [
    'missing-statistics',
    'doris',
    explain('doris', trips(-1)),
    explain('doris', trips(1000)),
    'trips seems to have no statistics.',
  ],
  [
    'misestimate',
    'postgres',
    `Seq Scan on trips  ${measured(20, 50_000)}`,
    `Seq Scan on trips  ${measured(20_000, 50_000)}`,
    'The scan of trips returned 50,000 rows: the estimate of 20 is 2,500 times too low.',
  ],
  [
    'misestimate',
    'postgres',
    `Sort  ${measured(50_000, 5)}\n  ->  Seq Scan on trips  ${measured(50_000, 5)}`,
    `Limit  ${measured(5, 5)}\n  ->  Seq Scan on trips  ${measured(50_000, 5)}`,
    'The scan of trips returned 5 rows: the estimate of 50,000 is 10,000 times too high.',
  ],
  [
    'misestimate',
    'cloudberry',
    `Gather Motion 3:1  (slice1; segments: 3)  ${measured(30, 60_000)}\n  ->  Seq Scan on trips  ${measured(10, 20_000)}`,
    `Gather Motion 3:1  (slice1; segments: 3)  ${measured(60_000, 60_000)}\n  ->  Seq Scan on trips  ${measured(20_000, 20_000)}`,
    'The scan of trips returned 60,000 rows: the estimate of 30 is 2,000 times too low.',
  ],
  [
    'spill',
    'postgres',
    `Sort  ${measured(900, 900).replace('9.000', '90.000')}\n  Sort Method: external merge  Disk: 9000kB\n  ->  Seq Scan on trips  ${measured(900, 900)}`,
    `Sort  ${measured(900, 900)}\n  Sort Method: quicksort  Memory: 90kB\n  ->  Seq Scan on trips  ${measured(900, 900)}`,
    'Sort spilled to disk over 900 rows of trips.',
  ],
  [
    'skew',
    'hologres',
    spread(600_000),
    spread(150_000),
    'Seq Scan of trips has 600,000 rows on its busiest worker, 6 times the average of 100,000.',
  ],
  [
    'wasteful-filter',
    'postgres',
    `Seq Scan on trips  ${measured(9, 9, 10)}\n  Filter: (driver = 'Ada')\n  Rows Removed by Filter: 4991`,
    `Seq Scan on trips  ${measured(900, 900, 10)}\n  Filter: (driver = 'Ada')\n  Rows Removed by Filter: 4100`,
    'The scan of trips reads 50,000 rows, and its filter keeps 90.',
  ],
  [
    'disabled-operator',
    'postgres',
    'Limit  (cost=10000000000.00..10000000001.00 rows=1 width=8)\n  ->  Seq Scan on trips  (cost=10000000000.00..10000000090.00 rows=90 width=8)',
    'Seq Scan on trips  (cost=0.00..20000000090.00 rows=90 width=8)',
    'Seq Scan on trips is disabled, and the optimizer found no other way.',
  ],
  [
    'gporca-fallback',
    'cloudberry',
    `INFO:  GPORCA failed to produce a plan, falling back to Postgres-based planner\n${planner}`,
    planner,
    'GPORCA produced no plan, so the Postgres planner made this one. It applies no Rows hint.',
  ],
  [
    'pqe-operator',
    'hologres',
    explain('hologres', trips(600)).replace('Local Gather', 'ExecuteExternalSQL'),
    explain('hologres', trips(600)),
    'ExecuteExternalSQL hands rows to PQE, because the native engine lacks a function or operator used here.',
  ],
  [
    'not-colocated',
    'starrocks',
    apart('group is not stable'),
    apart(''),
    'The join (trips vans) is not colocated: group is not stable.',
  ],
])('%s on %s', (code, dialect, faulty, nearMiss, message) => {
  test('fires', () => expect(analyze({ dialect, plan: faulty }).findings).toMatchObject([{ code, message }]));
  test('lets a near miss pass', () => expect(codesOf(dialect, nearMiss)).toEqual([]));
});

test('the marks that working hints leave are no findings', () => {
  const query = 'SELECT 1 FROM trips t JOIN vans v ON v.id = t.van JOIN depots d ON d.id = v.depot';
  expect(codesOf('postgres', disabledJoin, `/*+ Leading(t v) */ ${query}`)).toEqual([]);
  expect(codesOf('postgres', disabledJoin, query)).toEqual(['disabled-operator']);
  expect(codesOf('postgres', 'Append\n  Disabled: true\n  ->  Seq Scan on trips\n  ->  Seq Scan on vans')).toEqual([]);
  const forced = explain('hologres', join(trips(600), vans(60))).replace(
    /((?:Broadcast|Hash|Join|^Gather) {2}\(cost=0\.00\.\.)\d+/g,
    `$1${10n ** 32n}`,
  );
  expect(codesOf('hologres', forced)).toEqual([]);
});

test('an index lookup is no large nested loop, and its loops are no misestimate', () => {
  const plan = `Nested Loop  ${measured(2e7, 2e7)}
  ->  Seq Scan on vans  ${measured(1e5, 1e5)}
  ->  Index Scan using trips_van_idx on trips  ${measured(200, 200, 1e5)}
        Index Cond: (van = vans.id)`;
  expect(codesOf('postgres', plan)).toEqual([]);
});

test("a worker's share of the probe side is not held against the whole build side", () => {
  const plan = `Gather  (cost=0.00..90.00 rows=800000 width=8)
  Workers Planned: 7
  ->  Hash Join  (cost=0.00..90.00 rows=100000 width=8)
        ->  Parallel Seq Scan on trips  (cost=0.00..90.00 rows=100000 width=8)
        ->  Hash  (cost=0.00..90.00 rows=600000 width=8)
              ->  Seq Scan on vans  (cost=0.00..90.00 rows=600000 width=8)`;
  expect(codesOf('postgres', plan)).toEqual([]);
});

test("a filtered scan has no size where the estimate is the table's", () => {
  const sketch = join(vans(9000), scan('trips', 600_000, 'day = 9'), shuffle);
  expect(codesOf('doris', explain('doris', sketch))).toEqual([]);
  expect(codesOf('starrocks', explain('starrocks', sketch))).toEqual(['large-build-side']);
});

test('a misestimate is reported where it starts, with a hint for a join', () => {
  const plan = `Nested Loop  ${measured(10, 90_000)}
  ->  Hash Join  ${measured(10, 90_000)}
        ->  Seq Scan on trips t  ${measured(90_000, 90_000)}
        ->  Hash  ${measured(60, 60)}
              ->  Seq Scan on vans v  ${measured(60, 60)}
  ->  Index Scan using depots_pkey on depots d  ${measured(1, 1, 90_000)}`;
  expect(analyze({ dialect: 'postgres', plan }).findings).toMatchObject([
    { line: 2, hint: 'Leading(t v d) Rows(t v #90000) Rows(t v d #90000)' },
  ]);
});

test.each([
  ['postgres', 'Leading((trips vans))'],
  ['cloudberry', 'Leading((trips vans))'],
  ['hologres', 'Leading(trips vans)'],
  ['doris', 'leading(trips vans)'],
] as const)("the hint is in %s's syntax", (dialect, hint) => {
  const [finding] = analyze({ dialect, plan: explain(dialect, join(vans(9000), trips(600_000), shuffle)) }).findings;
  expect(finding?.hint?.toLowerCase()).toBe(hint.toLowerCase());
});

test('findings are ranked, and a fault that many branches share is told a few times', () => {
  const branch = (rows: number) => join(vans(90), trips(rows), shuffle);
  const plan = explain('postgres', union([...Array.from({ length: 30 }, () => branch(2e5)), branch(9e6)]));
  const { findings } = analyze({ dialect: 'postgres', plan });
  expect(findings.map(({ severity }) => severity)).toEqual(['high', ...Array(9).fill('medium')]);
  expect(findings.at(-1)?.message).toContain('21 more like it');
});

test('an operator that is disabled twice is one finding', () => {
  const plan =
    'Merge Join\n  ->  Seq Scan on trips\n        Disabled: true\n  ->  Seq Scan on vans\n        Disabled: true';
  expect(analyze({ plan }).findings).toMatchObject([
    { lines: [2, 4], message: 'Seq Scan on trips and vans is disabled, and the optimizer found no other way.' },
  ]);
});

test.each([
  ['cloudberry', vans, 'Leading((trips vans))'],
  ['starrocks', vans, 'JOIN [SHUFFLE] vans'],
  ['cloudberry', trips, undefined],
  ['starrocks', trips, undefined],
] as const)('%s suggests swapping the sides only by names that tell them apart (%#)', (dialect, probe, hint) => {
  const plan = explain(dialect, join(probe(9000), trips(600_000), shuffle));
  expect(analyze({ dialect, plan }).findings.find(({ code }) => code === 'large-build-side')?.hint).toBe(hint);
});
