import { describe, expect, test } from 'vitest';
import { conditionsOf, factsOf, readPlan } from '../../src/explain-parsers/index.js';
import { conjunctsOf } from '../../src/explain-parsers/mpp-expressions.js';
import { nodesOf } from '../../src/plan/walk.js';
import { meaningOf, nodeAt, planText, read, refusal, sample, shapesOf } from './postgres-support.js';

const scan = (id: number, table: string) => `${id}:OlapScanNode\n   TABLE: ${table}`;
const join = (...lines: string[]) =>
  `PLAN FRAGMENT 0\n2:${lines.join('\n|  ')}\n|\n|----1:OlapScanNode\n|       TABLE: docks\n|\n${scan(0, 'trips')}`;
const leaf = (...lines: string[]) => `PLAN FRAGMENT 0\n0:${lines.join('\n   ')}`;
const over = (...lines: string[]) => `PLAN FRAGMENT 0\n1:${lines.join('\n|  ')}\n|\n${scan(0, 'trips')}`;
const fragment = (number: number, to: number, body: string) =>
  `PLAN FRAGMENT ${number}\nSTREAM DATA SINK\nEXCHANGE ID: 0${to}\nUNPARTITIONED\n${body}`;

describe('joins', () => {
  test.each([
    ['HASH JOIN', 'INNER JOIN (BROADCAST)', 'hash', 'inner', ['broadcast']],
    ['HASH JOIN', 'LEFT OUTER JOIN (BUCKET_SHUFFLE)', 'hash', 'left', ['bucket-shuffle']],
    ['HASH JOIN', 'RIGHT ANTI JOIN (BUCKET_SHUFFLE(S))', 'hash', 'right-anti', ['shuffle-reused']],
    ['HASH JOIN', 'NULL AWARE LEFT ANTI JOIN (BROADCAST)', 'hash', 'anti', ['broadcast']],
    ['HASH JOIN', 'INNER JOIN', 'hash', 'inner', ['broadcast', 'shuffle', 'bucket-shuffle', 'colocate']],
    ['MERGE JOIN', 'FULL OUTER JOIN (PARTITIONED)', 'merge', 'full', ['shuffle']],
    ['VHASH JOIN(77)', 'RIGHT SEMI JOIN(COLOCATE[])[]', 'hash', 'right-semi', ['colocate']],
    ['NESTLOOP JOIN', 'CROSS JOIN', 'nested-loop', 'cross', ['broadcast']],
    ['VNESTED LOOP JOIN(9)', 'RIGHT OUTER JOIN()', 'nested-loop', 'right', ['gather']],
  ])('%s with %s', (operator, op, method, type, distributions) => {
    const plan = read(join(operator, `join op: ${op}`));
    expect(plan.root).toMatchObject({ kind: 'join', method, type, distributions });
    expect(shapesOf(plan)).toEqual(['(trips docks)']);
  });

  test('old releases show colocation and keys on lines of their own', () => {
    const plan = read(join('HASH JOIN', 'join op: INNER JOIN', 'colocate: true', '  `t`.`dock` = `d`.`id`'));
    expect(meaningOf(plan, plan.root)).toMatchObject({
      distributions: ['colocate'],
      conditions: { keys: ['t.dock = d.id'], keysFollowInputs: true },
    });
  });

  test.each([
    ['colocate: false, reason: group is not stable', { notColocatedBecause: 'group is not stable' }],
    ['colocate: false, reason: ', {}],
    ['cardinality: 7', { estimatedRows: 7, runtimeFilter: false }],
  ])('StarRocks facts from "%s"', (detail, facts) => {
    const plan = read(join('HASH JOIN', 'join op: INNER JOIN (BROADCAST)', detail), 'starrocks');
    expect(factsOf(plan, plan.root)).toEqual(facts);
  });
});

test.each([
  [leaf('VOlapScanNode(4)', 'TABLE: default_cluster:city.trips(trips), PREAGGREGATION: ON'), { table: 'trips' }],
  [leaf('VHIVE_SCAN_NODE(4)', 'table: lake.city.trips'), { kind: 'scan', table: 'trips', method: 'seq' }],
  [leaf('SCAN JDBC', 'TABLE: "city"."trips.old"'), { kind: 'scan', table: 'trips.old' }],
  [leaf('MetaScan', 'Table: trips'), { kind: 'scan', table: 'trips', method: 'meta' }],
  [leaf('BinlogScanNode', 'table: trips'), { kind: 'scan', method: 'binlog' }],
  [leaf('SCAN SCHEMA'), { kind: 'scan' }],
  [leaf('UNION', 'constant exprs:', '1 | 2'), { kind: 'source' }],
  [leaf('VEMPTYSET'), { kind: 'source' }],
  [leaf('VDataGenScanNode(3)', 'table value function: NUMBERS'), { kind: 'source' }],
  [over('TableValueFunction', 'tableFunctionName: unnest'), { kind: 'pass' }],
  [over('SORT', 'order by: <slot 1> 1: id ASC'), { kind: 'sort' }],
  [over('SORT', 'limit: 5'), { kind: 'limit' }],
  [over('VTOP-N(8)'), { kind: 'limit', operator: 'VTOP-N' }],
  [over('ANALYTIC'), { kind: 'window' }],
  [over('SELECT', 'predicates: 1: id > 3'), { kind: 'filter' }],
  [over('AGGREGATE (update finalize)'), { stage: 'whole' }],
  [
    over('AGGREGATE (update finalize)', '\n2:AGGREGATE (merge serialize)'),
    { stage: 'final', children: [{ stage: 'partial' }] },
  ],
  [over('TELEPORT', '3: id'), { kind: 'unknown', operator: 'TELEPORT', details: ['3: id'] }],
])('operator %#', (text, expected) => {
  const plan = read(text);
  expect(plan.root).toMatchObject(expected);
  expect(plan.root.rollup).toBeUndefined();
  expect(plan.incomplete).toBeUndefined();
});

describe('a Doris plan with a shared CTE', () => {
  const plan = read(sample('doris/shared-cte.txt'));

  test('has the CTE once and a leaf for each reader', () => {
    expect(shapesOf(plan)).toEqual(['((trips CTE 1) CTE 1)', 'dock_means']);
    expect([nodeAt(plan, 18), nodeAt(plan, 26)]).toMatchObject([{ movement: 'broadcast' }, { movement: 'shuffle' }]);
    expect(conditionsOf(plan, nodeAt(plan, 41)).filters).toEqual(['mean > 10']);
  });

  test('tells a rollup from a view that was chosen', () => {
    expect(nodeAt(plan, 29)).toMatchObject({ table: 'trips', rollup: 'trips_by_dock' });
    expect(nodeAt(plan, 29).rewritten).toBeUndefined();
    expect(nodeAt(plan, 49)).toMatchObject({ table: 'dock_means', rewritten: true });
  });

  test('gives facts and conditions', () => {
    expect([11, 21, 29].map((line) => factsOf(plan, nodeAt(plan, line)))).toEqual([
      {
        estimatedRows: 12_500,
        runtimeFilter: true,
        notColocatedBecause: 'Tables are not in the same group',
        unknownStatistics: true,
      },
      { estimatedRows: 30_000, runtimeFilter: false },
      { estimatedRows: 90_000, partitions: { read: 2, total: 12 } },
    ]);
    expect(conditionsOf(plan, plan.root)).toMatchObject({ keys: ['to_dock = dock_id'], filters: ['minutes > mean'] });
    expect(conditionsOf(plan, nodeAt(plan, 29)).filters).toEqual(['minutes > 5', "kind = 'e-bike #2'"]);
  });

  test('drops no line', () => {
    const kept = nodesOf(plan.root).flatMap(({ head, details }) => [head, ...details]);
    const known = new Set([...kept, ...plan.notes.map(({ text }) => text)]);
    const lines = planText(sample('doris/shared-cte.txt')).lines.map((line) => line.replace(/^[ |-]*/, ''));
    expect(lines.filter((line) => line && !known.has(line))).toEqual([]);
  });
});

test('a StarRocks skew join reads each split side twice', () => {
  const plan = read(sample('starrocks/skew-split.txt'));
  expect(shapesOf(plan)).toEqual(['[(CTE 1 CTE 2) (CTE 1 CTE 2)]', 'trips', 'open_docks']);
  expect(meaningOf(plan, nodeAt(plan, 44))).toMatchObject({ rewritten: true, facts: { unknownStatistics: true } });
  expect(nodeAt(plan, 63)).toMatchObject({ rollup: 'trips_by_dock' });
  expect(factsOf(plan, nodeAt(plan, 63))).toEqual({ estimatedRows: 900, partitions: { read: 3, total: 12 } });
  expect(conditionsOf(plan, nodeAt(plan, 63)).filters).toEqual(['minutes > 5', "kind = 'cargo'"]);
});

test('DISTRIBUTED PLAN wraps its fragments in jobs, which become notes', () => {
  const job = (body: string) => `PipelineDistributedPlan(\n  fragment: {\n${body}\n  },\n  instanceJobs: [\n  ]\n)`;
  const plan = read(`${job('1:VEXCHANGE')}\n${job(fragment(1, 1, scan(0, 'trips')).replace(/.*\n/, ''))}`);
  expect(plan.root).toMatchObject({ movement: 'gather', children: [{ table: 'trips', details: ['TABLE: trips'] }] });
  expect(plan.notes.filter(({ text }) => text === 'instanceJobs: [')).toHaveLength(2);
});

test.each([
  [leaf('VOlapScanNode', 'TABLE: city.trips(trips)', 'tabletRatio=1/1'), ['doris']],
  [over('Project'), ['starrocks']],
  [leaf('OlapScanNode', 'TABLE: trips', 'tabletRatio=1/1'), ['starrocks']],
  [leaf('OlapScanNode', 'TABLE: trips', 'tabletRatio=1/1', 'tuple ids: 0'), ['doris', 'starrocks']],
  [leaf('OlapScanNode', 'TABLE: trips', "PREDICATES: note = '3:VSORT'"), ['starrocks', 'doris']],
])('engine %#', (text, engines) => {
  expect(readPlan(planText(text)).printedBy).toEqual(engines);
});

describe('damage', () => {
  const whole = join('HASH JOIN', 'join op: INNER JOIN (COLOCATE)');
  const tablesOf = (text: string) =>
    nodesOf(read(text).root).flatMap((node) => (node.kind === 'scan' && node.table) || []);

  test.each([
    ['a join without its left input', whole.split('\n0:')[0] as string, 2, /needs two inputs and has 1/, ['docks']],
    ['a union without its first input', join('UNION').split('\n0:')[0] as string, 6, /middle of a branch/, ['docks']],
    ['a union cut off below its name', leaf('UNION'), 2, /has no input/, []],
    ['a scan without its table', leaf('OlapScanNode'), 2, /does not name its table/, []],
    ['an exchange without its fragment', leaf('EXCHANGE'), 2, /not there/, []],
    ['a fragment without its exchange', fragment(1, 4, scan(0, 'trips')), 2, /exchange that is not there/, ['trips']],
    [
      'a fragment that nothing reads',
      `${whole}\n${fragment(1, 9, scan(5, 'bikes'))}`,
      14,
      /not there/,
      ['trips', 'docks', 'bikes'],
    ],
    ['fragments in a ring', `${fragment(1, 2, '1:EXCHANGE')}\n${fragment(2, 1, '2:EXCHANGE')}`, 10, /not there/, []],
    ['a fragment that reads itself', fragment(1, 1, '1:EXCHANGE'), 5, /not there/, []],
    ['a branch without its parent', 'PLAN FRAGMENT 0\n|----1:EMPTYSET', 2, /operator above/, []],
  ])('%s is marked, and the rest kept', (_name, text, line, reason, tables) => {
    expect(read(text).incomplete).toEqual({ line, reason: expect.stringMatching(reason) });
    expect(tablesOf(text)).toEqual(tables);
  });

  test('SCHEDULER output says what to run', () => {
    expect(() => read('PLAN FRAGMENT 0(F01)\n  DOP: 4\n  INSTANCES')).toThrow(/without SCHEDULER/);
  });

  test('two plans are not read as one', () => {
    expect(refusal(`${whole}\n${whole}`)).toBe('several-plans');
  });

  test('the nesting limit counts through fragments', () => {
    const chain = (length: number) =>
      Array.from({ length }, (_, at) => (at ? fragment(at, at - 1, `${at}:EXCHANGE`) : leaf('EXCHANGE'))).join('\n');
    expect([refusal(chain(2000)), refusal(chain(2001))]).toEqual([undefined, 'limit-exceeded']);
  });

  test('too many operators are refused', () => {
    expect(() => read(`PLAN FRAGMENT 0\n0:UNION\n${'|----1:EMPTYSET\n'.repeat(200_000)}`)).toThrow(/200,000 operators/);
  });
});

test.each([
  ['4: dock_id = 37: id', ['dock_id = id']],
  ['[4: dock_id, INT, true] <=> [37: id, ARRAY<DECIMAL64(9,2)>, false]', ['dock_id <=> id']],
  ['4:dock_id = 9:id AND 5: 2024_fare > 1', ['dock_id = id', '2024_fare > 1']],
  [
    'abs[([1: lat, INT, true]); args: INT; result: BIGINT; args nullable: true; result nullable: true] = 3',
    ['abs(lat) = 3'],
  ],
  ['((a[#1] = 1) AND ((b#2 = 2) and (`t`.`c d` = 3)))', ['a = 1', 'b = 2', 't.c d = 3']],
  ["1: note = '2: x, [#3] AND (', 4: at > '10:30'", ["note = '2: x, [#3] AND ('", "at > '10:30'"]],
  [String.raw`1: note = 'it\'s, 2: so'`, [String.raw`note = 'it\'s, 2: so'`]],
  ['a = 1 AND b = 2 OR c = 3, d IN (1, 2)', ['a = 1 AND b = 2 OR c = 3', 'd IN (1, 2)']],
  ['(a = 1) OR (b = 2)', ['(a = 1) OR (b = 2)']],
  ['a BETWEEN 1 AND 2', ['a BETWEEN 1 AND 2']],
  ['(a + b) = (c + d)', ['(a + b) = (c + d)']],
  ['OR[AND[(a = 1),b IN (2, 3)],(c = 4)]', ['((a = 1) AND b IN (2, 3)) OR (c = 4)']],
  ['(a = b)( not (c = d))', ['a = b', 'not (c = d)']],
  ['()', []],
  ['f(a, (b', ['f(a, (b']],
])('conditions in %s', (printed, conjuncts) => {
  expect(conjunctsOf(printed)).toEqual(conjuncts);
});
