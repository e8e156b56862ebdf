import { describe, expect, test } from 'vitest';
import type { Plan } from '../../src/plan/types.js';
import { nodesOf } from '../../src/plan/walk.js';
import { meaningOf, read, sample } from './postgres-support.js';

/** The forms were captured in separate runs, so their times differ. */
function withoutTimes(plan: Plan) {
  const meanings = nodesOf(plan.root).map((node) => meaningOf(plan, node));
  return meanings.map((meaning) => ({ ...meaning, facts: { ...meaning.facts, timeMs: typeof meaning.facts.timeMs } }));
}

describe.each(['json', 'yaml'])('captured %s', (extension) => {
  const names = ['subplans-15', 'spill-18', 'line-breaks-15', 'rule-actions-15', 'grouping-sets-15', 'all-pruned-15'];

  test.each(names)('%s says what its text form says, at its own lines', (name) => {
    const source = sample(`postgres/${name}.${extension}`);
    const plan = read(source);
    expect([plan.form, plan.incomplete]).toEqual(['postgres-structured', undefined]);
    expect(withoutTimes(plan)).toEqual(withoutTimes(read(sample(`postgres/${name}.txt`))));
    const typeLines = source.split('\n').flatMap((line, index) => (line.includes('Node Type') ? [index + 1] : []));
    expect([...new Set(nodesOf(plan.root).map(({ line }) => line))]).toEqual(typeLines);
  });

  test('timings become notes', () => {
    const source = sample(`postgres/subplans-15.${extension}`);
    const line = source.split('\n').findIndex((text) => text.includes('Execution Time')) + 1;
    expect(read(source).notes.at(-1)).toEqual({ line, text: expect.stringMatching(/^Execution Time: \d/) });
  });
});

test.each([
  ['JSON', '{\n  "Query Text": "select \'\\"Node Type\\": 1\'",\n  "Plan": {\n    "Node Type": "Result"\n  }\n}', 4],
  ['YAML', 'Query Text: "select 1"\nPlan: \n  Node Type: "Result"\n  Parallel Aware: false', 3],
])("auto_explain's %s", (_form, text, line) => {
  expect(read(text).root).toMatchObject({ kind: 'source', line });
});

test('keys in the order of jsonb keep their lines', () => {
  const { root } = read('[{"Plan": {"Plans": [\n{"Node Type": "Result"}],\n"Node Type": "Limit"}}]');
  expect(root).toMatchObject({ kind: 'limit', line: 3, children: [{ kind: 'source', line: 2 }] });
});

test.each([
  [{ 'Node Type': 'ModifyTable', Operation: 'Delete', 'Relation Name': 'book', Alias: 'b' }, 'Delete on book b'],
  [{ 'Node Type': 'SetOp', Strategy: 'Hashed', Command: 'Except All' }, 'HashSetOp Except All'],
  [{ 'Node Type': 'Foreign Scan', Operation: 'Update', 'Relation Name': 'far', Alias: 'far' }, 'Foreign Update on far'],
  [{ 'Node Type': 'Custom Scan', 'Custom Plan Provider': 'Citus Adaptive' }, 'Custom Scan (Citus Adaptive)'],
  [
    { 'Node Type': 'Function Scan', 'Function Name': 'unnest', Schema: 'pg_catalog', Alias: 'U' },
    'Function Scan on pg_catalog.unnest "U"',
  ],
  [{ 'Node Type': 'Result', 'Actual Rows': 0, 'Actual Loops': 0 }, 'Result (never executed)'],
])('%j is headed %s', (Plan, head) => {
  expect(read(JSON.stringify([{ Plan }])).root.head).toBe(head);
});

test("Greenplum's keys give its engine and optimizer", () => {
  const plan = read(sample('cloudberry/shared-scan.json'));
  expect(plan).toMatchObject({ dialect: 'cloudberry', optimizer: { name: 'planner', line: 29 } });
  expect(plan.root.children[0]).toMatchObject({ kind: 'join', method: 'nested-loop', type: 'anti' });
});
