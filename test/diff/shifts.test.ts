import { expect, test } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { comparableCosts, looksWorse } from '../../src/diff/totals.js';
import { loadPlan } from '../../src/load/index.js';
import { DIALECT_NAMES } from '../../src/plan/types.js';
import { explain, scan } from '../plan/sketch.js';

const costing = (cost: number, startup = 0) =>
  `Seq Scan on trips  (cost=${startup}.00..${startup + cost}.00 rows=50 width=8)`;
const taking = (ms: number, rows = 50, cost = 100) =>
  `${costing(cost)} (actual time=0.010..${ms}.000 rows=${rows} loops=1)`;
const reading = (count: number) =>
  ['Append', ...Array.from({ length: count }, (_, index) => `  ->  Seq Scan on trips_${index} t_${index + 1}`)].join(
    '\n',
  );
const viewOf = (plan: string) => loadPlan({ plan }).view;

test.each([
  ['partitions', reading(2), reading(40), ['t: partitions read 2 → 40']],
  ['cost', costing(1000), costing(5000), ['estimated cost 1,000 → 5,000']],
  ['a little cost', costing(1000), costing(1100), []],
  ['a penalty', costing(1000), costing(1000, 1e10), []],
  ['time', taking(20), taking(1500), ['total time 20 ms → 1.5 s', 'trips: time 20 ms → 1.5 s']],
  ['a little time', taking(20), taking(22), []],
  ['rows', taking(20), taking(20, 9000), ['trips: actual rows 50 → 9,000']],
])('%s', (_name, before, after, want) => {
  const { changes, shifts } = diff({ before, after, dialect: 'postgres' });
  expect(changes.filter(({ kind }) => kind !== 'pruning')).toEqual([]);
  expect(shifts.map(({ message }) => message)).toEqual(want);
});

test.each(DIALECT_NAMES)('an estimate on %s', (dialect) => {
  const shifts = (rows: number) =>
    diff({ dialect, before: explain(dialect, scan('trips', 6000)), after: explain(dialect, scan('trips', rows)) })
      .shifts;
  expect(shifts(90_000)).toMatchObject([{ kind: 'estimate', relations: ['trips'] }]);
  expect(shifts(9000)).toEqual([]);
});

test.each([
  ['costlier', costing(100), costing(5000), 'The estimated cost is 5,000, up from 100.'],
  ['somewhat costlier', costing(100), costing(900), undefined],
  ['cheaper', costing(5000), costing(100), undefined],
  ['penalised', costing(100), costing(100, 1e10), undefined],
  ['slower', taking(20), taking(90), 'The query took 90 ms, up from 20 ms.'],
  ['slower within the noise', taking(1), taking(5), undefined],
  ['costlier but no slower', taking(20), taking(20, 50, 90_000), undefined],
])('looks worse: %s', (_name, before, after, want) => expect(looksWorse(viewOf(before), viewOf(after))).toBe(want));

test("two optimizers' costs are not comparable", () => {
  const gporca = explain('cloudberry', scan('trips'));
  expect(comparableCosts(viewOf(gporca), viewOf(gporca))).toEqual({ before: 900, after: 900 });
  expect(comparableCosts(viewOf(gporca), viewOf(gporca.replace('GPORCA', 'Postgres-based planner')))).toBeUndefined();
});

test("StarRocks's total time is its summary's, and a scan's time its own", () => {
  const analyzed = (summary: string, scan: string) => `Summary
    QueryId: 1
    ${summary}
Fragment 0
└──RESULT_SINK
   │   TotalTime: 2ms (1.00%) [CPUTime: 2ms]
   └──OLAP_SCAN (id=0)
          TotalTime: ${scan} (99.00%) [CPUTime: 10ms]
          Table: : trips`;
  const messages = (before: string, after: string) => diff({ before, after }).shifts.map(({ message }) => message);
  expect(messages(analyzed('TotalTime: 80ms', '40ms'), analyzed('TotalTime: 2s500ms', '2s'))).toEqual([
    'total time 80 ms → 2.5 s',
    'trips: time 40 ms → 2.0 s',
  ]);
  expect(messages(analyzed('State: Finished', '40ms'), analyzed('TotalTime: 2s500ms', '40ms'))).toEqual([]);
});
