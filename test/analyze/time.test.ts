import { expect, test } from 'vitest';
import { analyze } from '../../src/analyze/index.js';
import { verify } from '../../src/verify/index.js';
import { motion, op, ran } from './plans.js';

const scan = (table, ms, loops = 1) => `Seq Scan on ${table}  ${ran(9, 9, ms, loops)}`;

test.each([
  [
    'an InitPlan runs on the clock of the scan that needs its result',
    op(
      `Sort  ${ran(9, 9, 100)}`,
      op('InitPlan 1 (returns $0)', scan('vans', 60)),
      op(scan('trips', 90), 'Filter: (van = $0)'),
    ),
    { Sort: 10, 'Seq scan on vans': 60, 'Seq scan on trips': 30 },
  ],
  [
    "a Sequence's time has that of the CTE under it",
    op(
      `${motion('Gather', 4)}  ${ran(9, 9, 1000)}`,
      op(
        `Sequence  ${ran(9, 9, 990)}`,
        op(`Shared Scan (share slice:id 1:0)  ${ran(9, 9, 900)}`, scan('trips', 890)),
        `Shared Scan (share slice:id 1:0)  ${ran(9, 9, 90)}`,
      ),
    ),
    { Gather: 10, 'Seq scan on trips': 890, 'CTE scan on CTE 0': 90 },
  ],
  [
    'an operator that decides nothing is shown where it takes time',
    op(`Sort  ${ran(9, 9, 100)}`, op(`Result  ${ran(9, 9, 90)}`, scan('trips', 20))),
    { Sort: 10, Result: 70, 'Seq scan on trips': 20 },
  ],
  [
    'workers that take a branch each run side by side',
    op(
      `Gather  ${ran(9, 9, 101)}`,
      'Workers Planned: 1',
      op(`Parallel Append  ${ran(9, 9, 100, 2)}`, scan('trips', 100), scan('vans', 100)),
    ),
    { 'Seq scan on trips': 50, 'Seq scan on vans': 50 },
  ],
])('%s', (_name, plan, want) => {
  const { tree } = analyze({ plan });
  expect(Object.fromEntries(tree.map(({ label, ownTimeMs }) => [label, ownTimeMs]))).toMatchObject(want);
});

test('the total has the planning, and says where most of it went', () => {
  const plan = `${op(`Sort  ${ran(9, 9, 70)}`, scan('trips', 65))}\nPlanning Time: 29.000 ms\nExecution Time: 71.000 ms`;
  expect(analyze({ plan }).time).toEqual({
    totalMs: 100,
    mostIn: [
      { label: 'Seq scan on trips', ms: 65, line: 2 },
      { label: 'Planning', ms: 29, line: 3 },
    ],
  });
});

test.each([
  [2, []],
  [90, ['plan-looks-worse']],
])("auto_explain's duration outranks the cost: %d ms after 10", (ms, want) => {
  const logged = (duration, read, cost) =>
    `LOG:  duration: ${duration}.000 ms  plan:\nQuery Text: SELECT * FROM trips\n${read} on trips  (cost=0.00..${cost}.00 rows=9 width=8)\n`;
  const [before, after] = [logged(10, 'Seq Scan', 40), logged(ms, 'Index Scan using trips_pkey', 900)];
  for (const plans of [{ before, after }, { after: before + after }]) {
    const { warnings } = verify({ ...plans, sql: '/*+ IndexScan(trips) */ SELECT * FROM trips', dialect: 'postgres' });
    expect(warnings.map(({ code }) => code)).toEqual(want);
  }
});

test("JIT's time is not that of the operator that waited for it", () => {
  const plan = `${scan('trips', 100)}\nJIT:\n  Timing: Generation 1 ms, Emission 79 ms, Total 80 ms\nExecution Time: 100 ms`;
  expect(analyze({ plan }).time.mostIn).toMatchObject([{ label: 'JIT compilation', ms: 80 }, { ms: 20 }]);
});
