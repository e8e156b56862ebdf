import { describe, expect, test } from 'vitest';
import { conditionsOf, factsOf } from '../../src/explain-parsers/index.js';
import { nodesOf } from '../../src/plan/walk.js';
import { nodeAt, read, sample } from './postgres-support.js';

describe('facts', () => {
  test.each([
    ['Result', {}],
    ['Result  (cost=xxx..xxx rows=7 width=xxx)', { estimatedRows: 7 }],
    ['Result  (cost={inf}..{inf} rows=7 width=xxx)', { estimatedRows: 7, penalised: true, disabled: true }],
    [
      'Result  (cost=0.00..2.50 rows=1000 width=4) (actual time=0.010..0.250 rows=3.50 loops=2)',
      { estimatedRows: 1000, cost: 2.5, actualRows: 3.5, loops: 2, timeMs: 0.25 },
    ],
    ['Result (never executed)', { loops: 0 }],
    ['Seq Scan on "(cost=1.00..2.00 rows=3 width=4)"', {}],
    ['Result\n  Rows Removed by Filter: 4\n  Rows Removed by Join Filter: 5', { rowsRemovedByFilter: 9 }],
    ['Result\n  Batches: 1  Memory Usage: 24kB', {}],
    [
      'Result\n  Planned Partitions: 4  Batches: 17  Memory Usage: 90kB',
      { spilled: true, wantedBytes: 17 * 90 * 1024 },
    ],
    ['Result\n  Worker 0:  Sort Method: external merge  Disk: 80kB', { spilled: true, wantedBytes: 4 * 80 * 1024 }],
    ['Result\n  Extra Text: (seg0)   9 groups total in 4 batches; 2 overflows; 7 spill groups.', { spilled: true }],
    ['Result\n  work_mem: 64kB  Segments: 3  Workfile: (0 spilling)\n  Work_mem wanted: 64K bytes avg', {}],
    [
      'Result\n  allstat: seg_firststart_total_ntuples/seg0_0.4 ms_9 ms_70/seg1_0.4 ms_1.0 ms_10//end',
      { rowSpread: { max: 70, average: 40 } },
    ],
    ["Result\n  Filter: (note = 'Batches: 8'::text)", {}],
    ['Append\n  Subplans Removed: 3\n  ->  Result', { partitions: { read: 1 } }],
    [
      'Result\n  Rows out: 30.00 rows avg x 3 workers, 80 rows max (seg0)',
      { actualRows: 30, rowSpread: { max: 80, average: 30 } },
    ],
  ])('%j', (text, facts) => {
    const plan = read(text);
    expect(factsOf(plan, plan.root)).toStrictEqual(facts);
  });

  test.each([
    ['postgres/spill-18.txt', 1, { spilled: true }],
    ['postgres/parallel-18.txt', 11, { workersPlanned: 2 }],
    ['postgres/parallel-18.txt', 16, { rowSpread: { max: 120, average: 60 } }],
    ['hologres/analyze.txt', 1, { senders: 8, receivers: 1, actualRows: 870, timeMs: 48 }],
    ['hologres/analyze.txt', 3, { runtimeFilter: true, rowSpread: { max: 590, average: 108 } }],
    ['hologres/analyze.txt', 10, { partitions: { read: 2, total: 12 } }],
    ['hologres/analyze.txt', 17, { unknownStatistics: true, actualRows: 64 }],
    ['hologres/forced-broadcast.txt', 2, { runtimeFilter: false }],
    ['cloudberry/shared-scans.txt', 10, { partitions: { read: 3, total: 12 } }],
    ['cloudberry/shared-scans.txt', 14, { senders: 4, receivers: 4 }],
    ['cloudberry/shared-scan.json', 4, { senders: 4, receivers: 1 }],
    [
      'cloudberry/greenplum-4-analyze.txt',
      3,
      { actualRows: 600, timeMs: 88, spilled: true, rowSpread: { max: 1100, average: 600 } },
    ],
    ['cloudberry/greenplum-4-analyze.txt', 11, { partitions: { read: 4, total: 12 } }],
  ])('%s:%i', (name, line, facts) => {
    const plan = read(sample(name));
    expect(factsOf(plan, nodeAt(plan, line))).toMatchObject(facts);
  });
});

describe('penalties', () => {
  const inherited = `Nested Loop  (cost=10000000000.00..30000000009.00 rows=9 width=4)
  ->  Seq Scan on author  (cost=0.00..1.00 rows=3 width=4)
  ->  Seq Scan on book  (cost=10000000000.00..10000000002.00 rows=3 width=4)`;
  const fromSubplan = `Seq Scan on author  (cost=10000000002.00..10000000003.00 rows=3 width=4)
  InitPlan 1 (returns $0)
    ->  Seq Scan on book  (cost=10000000000.00..10000000002.00 rows=3 width=4)`;
  const trulyLarge = `Sort  (cost=94271113850.00..95271113850.00 rows=400000000000 width=4)
  ->  Seq Scan on book  (cost=0.00..51000000000.00 rows=400000000000 width=4)`;

  test.each([
    ['PostgreSQL 15', sample('postgres/penalties-15.txt'), [2, 4, 5], [1, 2, 4, 5]],
    ['PostgreSQL 18', sample('postgres/disabled-18.txt'), [2, 5, 7], []],
    ['Hologres', sample('hologres/forced-broadcast.txt'), [7], [1, 2, 6, 7]],
    ['an inner side that is rescanned', inherited, [3], [1, 3]],
    ['an InitPlan', fromSubplan, [3], [1, 3]],
    ['a true cost above 1e10', trulyLarge, [], []],
  ])('%s', (_name, text, disabled, penalised) => {
    const plan = read(text);
    const linesWith = (fact: 'disabled' | 'penalised') =>
      nodesOf(plan.root)
        .filter((node) => factsOf(plan, node)[fact])
        .map(({ line }) => line);
    expect([linesWith('disabled'), linesWith('penalised')]).toEqual([disabled, penalised]);
  });
});

describe('conditions', () => {
  test.each([
    ['Hash Cond: ((a.x = b.x) AND (a.y = (b.y + 1)))', ['a.x = b.x', 'a.y = (b.y + 1)'], []],
    ['Merge Cond: a.x = b.x AND a.y = b.y', ['a.x = b.x', 'a.y = b.y'], []],
    ['Hash Cond: ((a.x)::text = (b.x)::text)', ['(a.x)::text = (b.x)::text'], []],
    ['Hash Cond: (a.x)::text = (b.x)::text', ['(a.x)::text = (b.x)::text'], []],
    ["Filter: ((t = ') AND ('::text) AND (n > 1))", [], ["t = ') AND ('::text", 'n > 1']],
    ['Filter: a = 1 AND b = 2 OR c = 3', [], ['a = 1 AND b = 2 OR c = 3']],
    ['Filter: CASE WHEN a AND b THEN c END AND d', [], ['CASE WHEN a AND b THEN c END', 'd']],
    ['Index Cond: (id = 1)\n  Recheck Cond: (id = 1)\n  Rows Removed by Filter: 3', [], ['id = 1']],
    ['Join Filter: true\n  Runtime Filter Cond: (a = b)', [], []],
  ])('%j', (details, keys, filters) => {
    const plan = read(`Result\n  ${details}`);
    expect(conditionsOf(plan, plan.root)).toEqual({ keys, keysFollowInputs: true, filters });
  });
});
