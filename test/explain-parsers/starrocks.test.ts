import { describe, expect, test } from 'vitest';
import { conditionsOf, factsOf } from '../../src/explain-parsers/index.js';
import { meaningOf, nodeAt, read, refusal, sample, shapesOf } from './postgres-support.js';

const TRIPS = 'SCAN [trips] => [1:dock_id]';
const DOCKS = 'SCAN [docks] => [4:id]';
const SHUFFLE = 'EXCHANGE(SHUFFLE) [1]';
const GROUPED = ['AGGREGATE(GLOBAL) [1:dock_id]', SHUFFLE];

const chain = (heads: string[], depth = 0) => heads.map((head, at) => `${'    '.repeat(depth + at)}- ${head}`);
const under = (...heads: string[]) => chain(['Output => [1:dock_id]', ...heads]).join('\n');

function secondOf(...lines: string[]) {
  const plan = read(lines.join('\n'));
  return meaningOf(plan, nodeAt(plan, 2));
}

describe('LOGICAL', () => {
  test.each([
    [[TRIPS], ['EXCHANGE(BROADCAST)', DOCKS], 'broadcast'],
    [[SHUFFLE, TRIPS], [SHUFFLE, DOCKS], 'shuffle'],
    [[TRIPS], [SHUFFLE, DOCKS], 'bucket-shuffle'],
    [[...GROUPED, TRIPS], [SHUFFLE, DOCKS], 'bucket-shuffle shuffle-reused'],
    [[TRIPS], [DOCKS], 'colocate'],
    [[...GROUPED, TRIPS], [...GROUPED, DOCKS], 'colocate shuffle-reused'],
  ])('a join of %j and %j', (left, right, expected) => {
    const join = secondOf(under('HASH/INNER JOIN [1:dock_id = 4:id]'), ...chain(left, 2), ...chain(right, 2));
    expect(join).toMatchObject({ method: 'hash', distributions: expected.split(' ') });
  });

  test.each([
    [
      'HASH/LEFT SEMI JOIN [4:id = 1:dock_id AND 2:km > 5:km AND 3:kind = 2] => [1:dock_id]',
      'hash',
      'semi',
      ['id = dock_id'],
      ['km > km', 'kind = 2'],
    ],
    ['MERGE/INNER JOIN [1:dock_id = 4:id]', 'merge', 'inner', ['dock_id = id'], []],
    [
      'NESTLOOP/LEFT OUTER JOIN [1:dock_id = 4:id OR 2:km = 5:km]',
      'nested-loop',
      'left',
      [],
      ['dock_id = id OR km = km'],
    ],
    ['CROSS JOIN => [1:dock_id]', 'nested-loop', 'cross', [], []],
  ])('%s', (head, method, type, keys, filters) => {
    const join = secondOf(under(head, TRIPS), ...chain([DOCKS], 2));
    expect(join).toMatchObject({ method, type, conditions: { keys, filters, keysFollowInputs: false } });
  });

  test.each([
    [['HIVE-SCAN [trips] => [1:dock_id]'], { kind: 'scan', table: 'trips', method: 'seq' }],
    [['META-SCAN [trips]'], { kind: 'scan', method: 'meta' }],
    [['VALUES => {1}'], { kind: 'source' }],
    [['TOP-10(FINAL)[1: dock_id ASC NULLS FIRST]', TRIPS], { kind: 'limit', operator: 'TOP' }],
    [['ASSERT LE 1', TRIPS], { kind: 'pass' }],
    [['AGGREGATE(GLOBAL) []', TRIPS], { stage: 'whole' }],
    [['AGGREGATE(DISTINCT_GLOBAL) []', TRIPS], { stage: 'partial' }],
    [['PREDICATE [2: km > 3]', TRIPS], { kind: 'filter', conditions: { filters: ['km > 3'] } }],
    [['TELEPORT [1]', TRIPS], { kind: 'unknown' }],
  ])('the operator %j', (heads, expected) => {
    expect(secondOf(under(...heads))).toMatchObject(expected);
  });

  test('a scan has estimates, partitions and predicates', () => {
    const details = [
      'Estimates: {row: 12, cpu: ?, memory: ?, network: ?, cost: 24.5}',
      'partitionRatio: 1/6, tabletRatio: 4/4',
      "predicate: 2:km > 3 AND 3:kind = 'cargo'",
    ];
    expect(secondOf(under(TRIPS), ...details.map((detail) => `            ${detail}`))).toMatchObject({
      facts: { estimatedRows: 12, cost: 24.5, unknownStatistics: true, partitions: { read: 1, total: 6 } },
      conditions: { filters: ['km > 3', "kind = 'cargo'"] },
    });
  });

  test('a plan pasted flush left is refused, and so are two plans', () => {
    expect(refusal(under(TRIPS).replaceAll(/^ +/gm, ''))).toBe('indentation-lost');
    expect(refusal(`${under(TRIPS)}\n${under(DOCKS)}`)).toBe('several-plans');
  });
});

describe('ANALYZE', () => {
  const text = sample('starrocks/analyze.txt');
  const plan = read(text);

  test('stitches its fragments and leaves the summary as notes', () => {
    expect([plan.form, plan.incomplete, ...shapesOf(plan)]).toEqual([
      'starrocks-analyze',
      undefined,
      '(trips HDFS_SCAN)',
    ]);
    expect(plan.root).toMatchObject({ kind: 'limit', line: 9 });
    expect(nodeAt(plan, 12)).toMatchObject({ type: 'left', distributions: ['shuffle-reused'] });
    expect(nodeAt(plan, 22)).toMatchObject({ movement: 'shuffle' });
    expect(plan.notes.map(({ text }) => text)).toContain('Top Most Time-consuming Nodes:');
  });

  test('gives rows, times and keys', () => {
    expect([9, 12, 17].map((line) => factsOf(plan, nodeAt(plan, line)))).toEqual([
      { actualRows: 10 },
      { estimatedRows: 88_000, cost: 7311.25, actualRows: 90_120, ownTimeMs: 1250 },
      { estimatedRows: 1, cost: 4, unknownStatistics: true, actualRows: 90_120, ownTimeMs: 0.5 },
    ]);
    expect(conditionsOf(plan, nodeAt(plan, 12)).keys).toEqual(['dock_id = id', 'town = town']);
  });

  test('marks a missing fragment', () => {
    expect(read(text.slice(0, text.indexOf('Fragment 1'))).incomplete?.line).toBe(22);
  });

  test('refuses two plans', () => {
    expect(refusal(text + text)).toBe('several-plans');
  });
});
