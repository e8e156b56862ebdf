import { describe, expect, test } from 'vitest';
import { conditionsOf, factsOf } from '../../src/explain-parsers/index.js';
import { nodesOf } from '../../src/plan/walk.js';
import { PRINTERS } from './mpp-printer.js';
import { meaningOf, nodeAt, read, refusal, sample, shapesOf } from './postgres-support.js';

const TRIPS = 'PhysicalOlapScan[trips]';
const DOCKS = 'PhysicalOlapScan[docks]';
const CONSUMER = 'PhysicalCteConsumer ( cteId=CTEId#0 )';
const HASH = 'PhysicalDistribute[DistributionSpecHash]';
const GATHER = 'PhysicalDistribute[DistributionSpecGather]';
const REPLICATED = 'PhysicalDistribute[DistributionSpecReplicated]';
const ANYWHERE = 'PhysicalDistribute[DistributionSpecExecutionAny]';
const BARE = 'PhysicalDistribute';

const chain = (heads: string[], depth = 0) => heads.map((head, at) => '--'.repeat(depth + at) + head);
const under = (...heads: string[]) => chain(['PhysicalResultSink', ...heads]).join('\n');

function joinOf(head: string, left = [TRIPS], right = [DOCKS], top = GATHER) {
  const plan = read([under(top, head), ...chain(left, 3), ...chain(right, 3)].join('\n'));
  return meaningOf(plan, nodeAt(plan, 3));
}

describe('distributions in a shape plan', () => {
  test.each([
    ['INNER_JOIN broadcast', [TRIPS], [DOCKS], 'broadcast'],
    ['INNER_JOIN shuffle', [TRIPS], [CONSUMER], 'shuffle'],
    ['INNER_JOIN bucketShuffle', [TRIPS], [DOCKS], 'bucket-shuffle'],
    ['INNER_JOIN shuffleBucket', [TRIPS], [DOCKS], 'bucket-shuffle'],
    ['INNER_JOIN colocated', [TRIPS], [DOCKS], 'colocate'],
    ['INNER_JOIN unknown', [TRIPS], [DOCKS], 'broadcast shuffle bucket-shuffle colocate'],
    ['INNER_JOIN shuffle', [CONSUMER], [DOCKS], 'broadcast shuffle'],
    ['INNER_JOIN shuffle', ['PhysicalProject', 'filter((id > 1))', CONSUMER], [DOCKS], 'broadcast shuffle'],
    ['FULL_OUTER_JOIN shuffle', [CONSUMER], [DOCKS], 'shuffle'],
    ['INNER_JOIN', [TRIPS], [REPLICATED, DOCKS], 'broadcast'],
    ['INNER_JOIN', [ANYWHERE, CONSUMER], [REPLICATED, DOCKS], 'broadcast'],
    ['INNER_JOIN', [HASH, TRIPS], [HASH, DOCKS], 'shuffle'],
    ['INNER_JOIN', ['PhysicalProject', TRIPS], [HASH, DOCKS], 'bucket-shuffle'],
    ['INNER_JOIN', ['hashAgg[GLOBAL]', HASH, TRIPS], [HASH, DOCKS], 'bucket-shuffle shuffle'],
    ['INNER_JOIN', [TRIPS], [DOCKS], 'colocate'],
    ['INNER_JOIN', [TRIPS], [BARE, DOCKS], 'broadcast bucket-shuffle'],
    ['INNER_JOIN', [BARE, TRIPS], [BARE, DOCKS], 'broadcast shuffle'],
    ['RIGHT_OUTER_JOIN', [BARE, TRIPS], [BARE, DOCKS], 'shuffle'],
  ])('%s over %j and %j', (bracket, left, right, expected) => {
    expect(joinOf(`hashJoin[${bracket}]`, left, right)).toMatchObject({ distributions: expected.split(' ') });
  });

  test('with every exchange hidden, a join without one may be anything', () => {
    expect(joinOf('hashJoin[INNER_JOIN]', [TRIPS], [DOCKS], 'PhysicalProject')).toMatchObject({
      distributions: ['broadcast', 'shuffle', 'bucket-shuffle', 'colocate'],
    });
  });

  test.each([
    ['CROSS_JOIN', 'cross', 'broadcast'],
    ['FULL_OUTER_JOIN', 'full', 'gather'],
  ])('a nested loop of type %s', (bracket, type, distribution) => {
    const expected = { method: 'nested-loop', type, distributions: [distribution] };
    expect(joinOf(`NestedLoopJoin[${bracket}]`)).toMatchObject(expected);
  });
});

test.each([
  [
    'hashJoin[INNER_JOIN] hashCondition=((r1$c$1 = r2$c$2) and (t.dock = d.id)) otherCondition=((t.km > d.km)) build RFs:RF0 id->[dock]',
    ['r1$c$1 = r2$c$2', 't.dock = d.id'],
    ['t.km > d.km'],
    { runtimeFilter: true },
  ],
  ['hashJoin [INNER_JOIN] hashCondition=((dock = id)) otherCondition=()', ['dock = id'], [], { runtimeFilter: false }],
  [
    'hashJoin[LEFT_SEMI_JOIN](t.dock = d.id)( not (km = km))(kind = 2)',
    ['t.dock = d.id'],
    ['not (km = km)', 'kind = 2'],
    {},
  ],
  ['NestedLoopJoin[INNER_JOIN](t.km = d.km)', [], ['t.km = d.km'], {}],
])('conditions of %s', (head, keys, filters, facts) => {
  const join = joinOf(head);
  expect([join.conditions, join.facts]).toEqual([{ keys, filters, keysFollowInputs: false }, facts]);
});

test.each([
  [['PhysicalOlapScan[docks(origin)] apply RFs: RF1'], { kind: 'scan', table: 'docks', alias: 'origin' }],
  [['PhysicalLazyMaterializeOlapScan[docks lazySlots:(docks.name)]'], { kind: 'scan', table: 'docks' }],
  [['PhysicalStorageLayerAggregate[docks]'], { kind: 'scan', table: 'docks' }],
  [['PhysicalUnion'], { kind: 'source' }],
  [['PhysicalOneRowRelation'], { kind: 'source' }],
  [['PhysicalTopN[MERGE_SORT]', TRIPS], { kind: 'limit' }],
  [['PhysicalWindow', TRIPS], { kind: 'window' }],
  [
    ["filter((t.km > 2) and kind IN ('a', 'b'))", TRIPS],
    { conditions: { filters: ['t.km > 2', "kind IN ('a', 'b')"] } },
  ],
  [['PhysicalTeleport[FAST]', TRIPS], { kind: 'unknown', operator: 'PhysicalTeleport', children: 1 }],
])('the shape operator %j', (heads, expected) => {
  const plan = read(under(...heads));
  expect(meaningOf(plan, nodeAt(plan, 2))).toMatchObject(expected);
  expect(plan.incomplete).toBeUndefined();
});

test.each([
  [['LOCAL'], 'whole'],
  [['GLOBAL'], 'whole'],
  [['GLOBAL', 'LOCAL'], 'final partial'],
  [['LOCAL', 'GLOBAL', 'LOCAL'], 'whole final partial'],
  [['GLOBAL', 'LOCAL', 'LOCAL'], 'final partial whole'],
  [['DISTINCT_GLOBAL', 'DISTINCT_LOCAL', 'GLOBAL', 'LOCAL'], 'final partial partial partial'],
])('aggregate phases %j are %s', (phases, stages) => {
  const nodes = nodesOf(read(under(...phases.flatMap((phase) => [`hashAgg[${phase}]`, HASH]), TRIPS)).root);
  expect(nodes.flatMap((node) => (node.kind === 'aggregate' ? node.stage : [])).join(' ')).toBe(stages);
});

test('a CTE keeps the number that Doris gave it', () => {
  const producer = chain(['PhysicalCteAnchor ( cteId=CTEId#2 )', 'PhysicalCteProducer ( cteId=CTEId#2 )', DOCKS]);
  const reader = chain(['PhysicalResultSink', 'PhysicalCteConsumer ( cteId=CTEId#2 ) apply RFs: RF0'], 1);
  expect(shapesOf(read([...producer, ...reader].join('\n')))).toEqual(['CTE 2', 'docks']);
  expect(read(producer.join('\n')).incomplete).toEqual({ line: 1, reason: 'PhysicalCteAnchor has no input' });
});

test.each([
  ['a join with three inputs', [under('hashJoin[INNER_JOIN]', TRIPS), `----${DOCKS}`, `----${DOCKS}`], 2],
  ['a name cut in two', [under('PhysicalOlapScan[tri')], 2],
  ['a union that promises a further input', ['PhysicalUnion[3] ( )', '|--PhysicalOlapScan[trips]@0 ( )'], 2],
])('%s is marked', (_name, lines, line) => {
  expect(read(lines.join('\n')).incomplete?.line).toBe(line);
});

test('a shape plan is refused past the nesting limit and read up to it', () => {
  const nested = (depth: number) => under(...Array(depth - 2).fill('PhysicalProject'), TRIPS);
  expect([refusal(nested(2000)), refusal(nested(2001))]).toEqual([undefined, 'limit-exceeded']);
});

describe('physical plans', () => {
  const plan = read(sample('doris/all-stages.txt'));

  test('of all stages, the optimized one is read', () => {
    expect([plan.form, plan.root.line, ...shapesOf(plan)]).toEqual(['doris-physical', 8, '(trips docks)']);
    expect(plan.notes.map(({ line }) => line)).toEqual([1, 2, 3, 4, 5, 7, 15, 16, 17, 18]);
  });

  test('the exchanges decide the distribution, whatever hint is attached', () => {
    expect(meaningOf(plan, nodeAt(plan, 9))).toMatchObject({
      type: 'left',
      distributions: ['broadcast'],
      facts: { estimatedRows: 1250.5, runtimeFilter: true },
      conditions: { keys: ['dock_id = id', 'town = town'], filters: ["name <> 'a, b]'"] },
    });
  });

  test('filters, rollups and partitions', () => {
    expect(conditionsOf(plan, nodeAt(plan, 10)).filters).toEqual(['minutes > 5', "kind IN ('e', 'cargo')"]);
    expect(nodeAt(plan, 11)).toMatchObject({ table: 'trips', rollup: 'trips_by_dock' });
    expect(factsOf(plan, nodeAt(plan, 11))).toEqual({ estimatedRows: 90_000, partitions: { read: 2, total: 12 } });
  });

  test.each([
    'PhysicalOlapScan[12]@0 ( qualified=default_cluster:city.docks, stats=4 )',
    'PhysicalFileScan ( qualified=lake.city.docks, output=[id#0] )',
    'PhysicalStorageLayerAggregate[9] ( pushDownAggOp=COUNT, relation=PhysicalOlapScan[docks]@0 ( stats=4 ) )',
    'PhysicalLazyMaterializeOlapScan[PhysicalOlapScan[docks]@4 ( stats=4 )]',
  ])('finds the table in %s', (head) => {
    expect(shapesOf(read(`PhysicalResultSink[1] ( )\n+--${head}`))).toEqual(['docks']);
  });

  test.each([
    'LogicalResultSink[4] ( outputExprs=[id#0] )\n+--LogicalOlapScan ( qualified=internal.city.docks )',
    '========== PARSED PLAN (time: 1ms) ==========\nUnboundResultSink[2] (  )',
    'Group[@0]\n  Logical expressions:',
  ])('an earlier stage says what to run', (text) => {
    expect(refusal(text)).toBe('not-a-plan');
    expect(() => read(text)).toThrow(/Run EXPLAIN SHAPE PLAN/);
  });
});

test('a graph that lost its alignment is refused', () => {
  const inputs = [
    { op: 'scan', table: 'trips' },
    { op: 'scan', table: 'docks' },
  ] as const;
  const lines = PRINTERS['Doris graph'].print({ body: { op: 'union', inputs: [...inputs] } });
  expect(shapesOf(read(lines.join('\n')))).toEqual(['[trips docks]']);
  expect(refusal(lines.map((line) => line.trimStart()).join('\n'))).toBe('indentation-lost');
});

test('a tree with one sink straight under another ends, and shows each operator once', () => {
  const sink = (id: number) => `[${id}]:[${id}: DataStreamSink]||STREAM DATA SINK||  EXCHANGE ID: 0${id}||  RANDOM`;
  const lines = chain(['[1]:[1: ResultSink]||', '[1]:[1: VEXCHANGE]||', sink(1), sink(2), '[2]:[2: VEXCHANGE]||']);
  const plan = read(lines.join('\n'));
  expect(nodesOf(plan.root).flatMap((node) => (node.kind === 'exchange' ? node.line : []))).toEqual([2, 5]);
  expect(plan.incomplete).toBeDefined();
});
