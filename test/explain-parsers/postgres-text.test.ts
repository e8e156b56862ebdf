import { describe, expect, test } from 'vitest';
import { readPlan } from '../../src/explain-parsers/index.js';
import { nodesOf } from '../../src/plan/walk.js';
import { nodeAt, planText, read, sample, shapesOf } from './postgres-support.js';

const LEAF = '\n  ->  Seq Scan on book';

describe('operators', () => {
  test.each([
    ['Seq Scan on book', { kind: 'scan', method: 'seq', table: 'book', alias: undefined, indexes: [] }],
    ['Parallel Seq Scan on lib.book b', { operator: 'Parallel Seq Scan', table: 'book', alias: 'b', parallel: true }],
    ['Seq Scan on "My Lib"."a.b ""c""" "x on y"', { table: 'a.b "c"', alias: 'x on y' }],
    ['Index Scan Backward using "By Year" on book b', { method: 'index', indexes: ['By Year'], table: 'book' }],
    ['Index Only Scan using book_pkey on book (never executed)', { method: 'index-only', alias: undefined }],
    ['Tid Range Scan on book  (cost=xxx..xxx rows=3 width=xxx)', { method: 'tid', alias: undefined }],
    ['Async Foreign Scan on remote r', { kind: 'scan', method: 'other', table: 'remote' }],
    ['Foreign Scan\n  Relations: (a) INNER JOIN (b)', { kind: 'scan', table: undefined }],
    ['Custom Scan (Columnar Scan) on book b', { kind: 'scan', operator: 'Custom Scan', table: 'book', alias: 'b' }],
    [`Custom Scan (ChunkAppend) on book${LEAF}`, { kind: 'pass' }],
    ['Function Scan on pg_catalog.unnest u', { kind: 'source', alias: 'u' }],
    ['Values Scan on "*VALUES*"', { kind: 'source', alias: '*VALUES*' }],
    ['Result', { kind: 'source' }],
    [`Result${LEAF}`, { kind: 'pass' }],
    [`Subquery Scan on q${LEAF}`, { kind: 'subquery', alias: 'q' }],
    [`Merge on shelf s${LEAF}`, { kind: 'modify', table: 'shelf', alias: 's' }],
    [`Unique${LEAF}`, { kind: 'aggregate', stage: 'whole' }],
    [`Finalize GroupAggregate${LEAF}`, { kind: 'aggregate', stage: 'final' }],
    [`HashSetOp Except All${LEAF}${LEAF}`, { kind: 'set-operation' }],
    [`Gather\n  Workers Planned: 2${LEAF}`, { kind: 'exchange', movement: 'workers' }],
    [`Gather Merge${LEAF}`, { movement: 'workers' }],
    [`Parallel Hash Right Anti Join${LEAF}${LEAF}`, { kind: 'join', method: 'hash', type: 'right-anti' }],
    [`Nested Loop Semi Join${LEAF}${LEAF}`, { method: 'nested-loop', type: 'semi' }],
    [`Quantum Sort${LEAF}`, { kind: 'unknown', operator: 'Quantum Sort', children: [{ table: 'book' }] }],
    [`Gather${LEAF}`, { movement: 'gather' }],
    [`Parallelism (Gather Exchange)${LEAF}`, { movement: 'local' }],
    [`Cross Join${LEAF}${LEAF}`, { method: 'nested-loop', type: 'cross' }],
    [`Insert${LEAF}`, { kind: 'modify', table: undefined }],
    ['Index Scan using holo_index:[1] on book', { indexes: ['holo_index:[1]'], table: 'book' }],
    ['Seq Scan on Partitioned Table', { kind: 'scan', table: undefined, alias: undefined }],
    ['Dynamic Index Only Scan on by_day on visit v', { method: 'index-only', indexes: ['by_day'], table: 'visit' }],
    ['Dynamic Index Scan on visit (dynamic scan id: 1)', { method: 'index', indexes: [], table: 'visit' }],
    [`Explicit Redistribute Motion 3:3  (slice1; segments: 3)${LEAF}`, { movement: 'shuffle' }],
    [`Streaming HashAggregate${LEAF}`, { stage: 'partial' }],
    [`Vec Partial Vec HashAggregate${LEAF}`, { kind: 'aggregate', stage: 'partial' }],
  ])('%j', (text, expected) => {
    const plan = read(text);
    expect(plan.root).toMatchObject(expected);
    expect(plan.incomplete).toBeUndefined();
  });
});

describe('trees', () => {
  test.each([
    ['postgres/subplans-15.txt', ['(r a)', 'book', 'author', 's']],
    ['postgres/parallel-18.txt', ['(b v)']],
    ['postgres/recursive-18.txt', ['(r (u g))', '[*VALUES* r]']],
    ['postgres/rule-actions-15.txt', ['[shelf shelf]']],
    ['postgres/line-breaks-15.txt', ['(A "x"\n  ->  Sort book)']],
    ['postgres/all-pruned-15.txt', ['Append']],
    ['hologres/analyze.txt', ['(loan book)']],
    ['cloudberry/shared-scans.txt', ['((CTE 0 v) CTE 0)', 'loan']],
    ['cloudberry/greenplum-4-analyze.txt', ['(visit book)']],
    ['cloudberry/shared-scan.json', ['(CTE 0 CTE 0)', 'v']],
  ])('%s', (name, shapes) => {
    const plan = read(sample(name));
    expect(shapesOf(plan)).toEqual(shapes);
    expect(plan.incomplete).toBeUndefined();
    expect(nodesOf(plan.root).filter(({ kind }) => kind === 'unknown')).toEqual([]);
  });

  test('a bitmap heap scan collects the indexes under it, and the CTE keeps its name', () => {
    const cte = nodesOf(read(sample('postgres/subplans-15.txt')).root).find(({ kind }) => kind === 'cte');
    expect(cte).toMatchObject({
      cte: 'recent',
      children: [{ method: 'bitmap', indexes: ['book_year', 'book_author'] }],
    });
  });

  test("a bitmap heap scan does not take a subplan's indexes", () => {
    const text = `Bitmap Heap Scan on book
  ->  Bitmap Index Scan on book_year
        InitPlan 1
          ->  Bitmap Heap Scan on author
                ->  Bitmap Index Scan on author_born`;
    expect(read(text).root).toMatchObject({ indexes: ['book_year'] });
  });

  test('a Partition Selector beside a join is no input', () => {
    const text = `Sequence
  ->  Partition Selector for visit (dynamic scan id: 1)
  ->  Nested Loop
        ->  Dynamic Seq Scan on visit (dynamic scan id: 1)
        ->  Seq Scan on book`;
    expect(shapesOf(read(text))).toEqual(['(visit book)']);
    expect(read(text).root.details).toEqual(['Partition Selector for visit (dynamic scan id: 1)']);
  });

  test("a modified table's children are details, not roots", () => {
    const { root } = read(`Update on visit\n  Update on visit_early visit_1${LEAF}`);
    expect(root).toMatchObject({ kind: 'modify', details: ['Update on visit_early visit_1'] });
  });

  const tidy = sample('postgres/subplans-15.txt');
  test.each([
    ['a root indented too far', `          ${tidy}`],
    ['a root that lost its blank', tidy.replaceAll('\n', '\n ')],
    ['blanks at the ends of lines', tidy.replaceAll('\n', '   \n')],
  ])('%s changes nothing', (_name, text) => {
    expect(read(text)).toEqual(read(tidy));
  });

  test('lines clipped inside their literals swallow no operators', () => {
    const text = `Nested Loop
  Join Filter: (a.name = 'unfini
  ->  Seq Scan on author a
        Filter: (name = 'whole'::text)
  ->  Seq Scan on book`;
    expect(shapesOf(read(text))).toEqual(['(a book)']);
  });

  test('nodes keep the lines of the file', () => {
    const { plan } = readPlan({ lines: ['Limit', '  ->  Result'], numbers: [7, 9] });
    expect(nodesOf(plan.root).map(({ line }) => line)).toEqual([7, 9]);
  });
});

describe('notes', () => {
  test.each([
    ['Result\nPlanning:\n  Buffers: shared hit=4', [2, 3]],
    [`Limit${LEAF}\nJIT:\n  Functions: 4\nExecution Time: 1 ms`, [3, 4, 5]],
    ['Seq Scan on book\n  Filter: (id = 1)\nSupplied Plan Advice:\n  SEQ_SCAN(book) /* matched */', [3, 4]],
    ['Seq Scan on pg_class\n  (slice0)    Executor memory: 9K bytes.', [2]],
    [sample('hologres/analyze.txt'), [20, 21, 23, 24, 25, 26]],
  ])('%#', (text, lines) => {
    expect(read(text).notes.map(({ line }) => line)).toEqual(lines);
  });

  test("Hologres's bracketed line belongs to the operator above it", () => {
    expect(nodeAt(read(sample('hologres/analyze.txt')), 3).details.at(-1)).toMatch(/^\[id=9 /);
  });
});

describe('origin', () => {
  test.each([
    ['Seq Scan on book', ['postgres', 'hologres', 'cloudberry']],
    ['Seq Scan on book (actual rows=1 loops=1)', ['postgres', 'cloudberry']],
    ['Seq Scan on book\n  Disabled: true', ['postgres']],
    [`Gather\n  Workers Planned: 2${LEAF}`, ['postgres']],
    [`Gather${LEAF}`, ['hologres']],
    [`Gather Motion${LEAF}`, ['hologres']],
    [`Redistribution${LEAF}`, ['hologres']],
    ['Seq Scan on book\n  Segment Filter: (id = 1)', ['hologres']],
    ['Seq Scan on book\nOptimizer: HQO version 2.1.0', ['hologres']],
    [`Gather Motion 3:1  (slice1; segments: 3)${LEAF}`, ['cloudberry']],
    ['Seq Scan on book\nOptimizer: Postgres-based planner', ['cloudberry']],
    ['Seq Scan on "Local Gather"\n  Filter: (a = \'Optimizer: GPORCA\')', ['postgres', 'hologres', 'cloudberry']],
  ])('%j is printed by %j', (text, engines) => {
    const { plan, printedBy } = readPlan(planText(text));
    expect([plan.dialect, printedBy]).toEqual([engines[0], engines]);
  });

  test.each([
    ['Optimizer: GPORCA', 'gporca'],
    ['Optimizer: Pivotal Optimizer (GPORCA) version 3.88.0', 'gporca'],
    ['Optimizer status: PQO version 1.684', 'gporca'],
    ['Optimizer: Postgres query optimizer', 'planner'],
    ['Optimizer status: legacy query optimizer', 'planner'],
  ])('%s', (footer, name) => {
    expect(read(`Result\n${footer}`).optimizer).toEqual({ name, line: 2 });
  });

  test.each([
    [sample('postgres/disabled-18.txt'), { from: 18 }],
    [sample('postgres/penalties-15.txt'), { upTo: 17 }],
    [sample('postgres/subplans-15.txt'), { upTo: 16 }],
    [sample('postgres/spill-18.txt'), { from: 18 }],
    [sample('postgres/spill-18.json'), { from: 18 }],
    ['Result\n  InitPlan 1\n    ->  Result', { from: 17, upTo: 18 }],
    ['Result\n  InitPlan expr_1\n    ->  Result', { from: 19 }],
    ['Seq Scan on book  (cost=0.00..48211904417.00 rows=9 width=4)', undefined],
    ['Seq Scan on book (actual rows=1 loops=1)\nOptimizer: GPORCA', undefined],
  ])('versions %#', (text, versions) => {
    expect(read(text).versions).toEqual(versions);
  });

  test("a given dialect is kept, without another engine's versions", () => {
    const plan = read(sample('postgres/penalties-15.txt'), 'cloudberry');
    expect([plan.dialect, plan.versions]).toEqual(['cloudberry', undefined]);
  });
});
