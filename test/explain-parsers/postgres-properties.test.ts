import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { factsOf } from '../../src/explain-parsers/index.js';
import type { Plan, PlanNode } from '../../src/plan/types.js';
import { nodesOf } from '../../src/plan/walk.js';
import { type ModelNode, modelPlans, PRINTERS, printText } from './postgres-printer.js';
import { meaningOf, read, refusal, sample } from './postgres-support.js';

const RUNS = { seed: 20_260_214, numRuns: 150 };
const options = fc.record({ costs: fc.boolean() });

function expectTree(plan: Plan, top: PlanNode, model: ModelNode, costs: boolean) {
  if (model.label) expect([top.head, top.children.length]).toEqual([model.label, 1]);
  const node = model.label ? (top.children[0] as PlanNode) : top;
  expect(node).toMatchObject(model.expected);
  expect(factsOf(plan, node).estimatedRows).toBe(costs ? model.rows : undefined);
  expect(node.children).toHaveLength(model.children.length);
  for (const [index, child] of model.children.entries())
    expectTree(plan, node.children[index] as PlanNode, child, costs);
}

const meanings = (plan: Plan) => nodesOf(plan.root).map((node) => meaningOf(plan, node));

describe.each(Object.entries(PRINTERS))('a generated plan as %s', (_form, print) => {
  test('parses back to the same tree, with the facts and conditions of the text form', () => {
    const property = fc.property(modelPlans, options, (model, { costs }) => {
      const plan = read(print(model, { costs }));
      expectTree(plan, plan.root, model, costs);
      expect([plan.incomplete, plan.notes]).toEqual([undefined, []]);
      expect(meanings(plan)).toEqual(meanings(read(printText(model, { costs }))));
    });
    fc.assert(property, RUNS);
  });

  test('gives a plan or our own error when cut anywhere', () => {
    const property = fc.property(modelPlans, options, fc.nat(), (model, chosen, cut) => {
      const text = print(model, chosen);
      expect([undefined, 'not-a-plan', 'indentation-lost']).toContain(refusal(text.slice(0, cut % text.length)));
    });
    fc.assert(property, RUNS);
  });
});

test.each([
  'postgres/subplans-15.txt',
  'postgres/subplans-15.json',
  'postgres/subplans-15.yaml',
  'hologres/analyze.txt',
  'cloudberry/shared-scans.txt',
])('%s gives a plan or our own error when mutated', (name) => {
  const original = sample(name);
  const insertions = fc.constantFrom(
    '',
    '\n',
    '"',
    "'",
    '(',
    ')',
    '[',
    '{',
    '}',
    '->',
    '\t',
    ' on ',
    ':',
    '- ',
    'null',
  );
  const edits = fc.array(fc.tuple(fc.nat(original.length), fc.nat(40), insertions), { minLength: 1, maxLength: 5 });
  const property = fc.property(edits, (chosen) => {
    const text = chosen.reduce(
      (soFar, [at, gone, added]) => soFar.slice(0, at) + added + soFar.slice(at + gone),
      original,
    );
    expect([undefined, 'not-a-plan', 'indentation-lost']).toContain(refusal(text));
  });
  fc.assert(property, RUNS);
});
