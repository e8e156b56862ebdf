import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { conditionsOf } from '../../src/explain-parsers/index.js';
import { readCaptures } from '../../src/input/index.js';
import type { JoinNode, PlanNode } from '../../src/plan/types.js';
import { inputsOf, nodesOf } from '../../src/plan/walk.js';
import { PRINTERS, type Printer, queries, type Relation } from './mpp-printer.js';
import { read, refusal } from './postgres-support.js';

const RUNS = { seed: 20_240_718, numRuns: 60 };
const TYPES = { INNER: 'inner', 'LEFT OUTER': 'left', 'LEFT SEMI': 'semi' };

function written(relation: Relation): string {
  if (relation.op === 'scan') return relation.table;
  if (relation.op === 'consumer') return 'cte-scan()';
  const inputs = relation.inputs.map(written).join(' ');
  if (relation.op === 'join') return `${TYPES[relation.type]}(${inputs})`;
  return { project: inputs, union: `set-operation(${inputs})`, aggregate: `final(partial(${inputs}))` }[relation.op];
}

function parsed(node: PlanNode): string {
  const inputs = inputsOf(node).map(parsed).join(' ');
  if (node.kind === 'scan') return String(node.table);
  if (node.kind === 'join') return `${node.type}(${inputs})`;
  if (node.kind === 'aggregate') return `${node.stage}(${inputs})`;
  return ['pass', 'exchange', 'cte'].includes(node.kind) ? inputs : `${node.kind}(${inputs})`;
}

function joinsIn(relation: Relation | undefined): Extract<Relation, { op: 'join' }>[] {
  if (!relation || !('inputs' in relation)) return [];
  return [...(relation.op === 'join' ? [relation] : []), ...relation.inputs.flatMap(joinsIn)];
}

function joinsUnder(node: PlanNode): JoinNode[] {
  return [...(node.kind === 'join' ? [node] : []), ...inputsOf(node).flatMap(joinsUnder)];
}

function boxed(lines: string[]) {
  const width = Math.max(...lines.map((line) => line.length));
  const ruler = `+${'-'.repeat(width + 2)}+`;
  const row = (text: string) => `| ${text.padEnd(width)} |`;
  return [ruler, row('Explain String'), ruler, ...lines.map(row), ruler].join('\n');
}

describe.each(Object.entries<Printer>(PRINTERS))('%s', (_name, { form, print, namesModes }) => {
  test('a printed plan reads back as the same tree', () => {
    const property = fc.property(queries, (query) => {
      const lines = print(query);
      const plan = read(lines.join('\n'));
      const nodes = nodesOf(plan.root);
      const shared = nodes.filter((node) => node.kind === 'cte');
      expect([plan.form, plan.incomplete]).toEqual([form, undefined]);
      expect(parsed(plan.root)).toBe(written(query.body));
      expect(shared.map(parsed)).toEqual(query.shared ? [written(query.shared)] : []);
      for (const node of nodes) {
        expect(lines[node.line - 1]).toContain(node.head.replace(/^(STREAM|MultiCast).*/, ''));
        if (node.kind === 'cte-scan') expect(node.cte).toBe(shared[0]?.cte);
      }
    });
    fc.assert(property, RUNS);
  });

  test('every join has its key, and its true distribution is never ruled out', () => {
    const property = fc.property(queries, (query) => {
      const plan = read(print(query).join('\n'));
      const joins = joinsUnder(plan.root);
      for (const [index, { mode }] of joinsIn(query.body).entries()) {
        const join = joins[index] as JoinNode;
        expect(conditionsOf(plan, join).keys).toEqual(['dock_id = id']);
        expect(join.distributions).toEqual(namesModes ? [mode] : expect.arrayContaining([mode]));
      }
    });
    fc.assert(property, RUNS);
  });

  test.each([
    ['in a mysql box', boxed],
    ['without a box', (lines: string[]) => lines.join('\n')],
  ])('a plan %s reads the same', (_, framed) => {
    const property = fc.property(queries, (query) => {
      const lines = print(query);
      const captures = readCaptures(framed(lines)).map(({ plan }) => plan?.lines.join('\n') ?? '');
      expect(captures.map((text) => parsed(read(text).root))).toEqual([written(query.body)]);
    });
    fc.assert(property, { ...RUNS, numRuns: 15 });
  });

  test('a plan that lost an input of a join is never taken for whole', () => {
    const withoutUnions = queries.filter((query) => !JSON.stringify(query).includes('union'));
    const property = fc.property(withoutUnions, fc.nat(), (query, at) => {
      const lines = print(query);
      const text = lines.slice(0, at % lines.length).join('\n');
      if (refusal(text)) return;
      const plan = read(text);
      if (!plan.incomplete) expect(parsed(plan.root)).toBe(written(query.body));
    });
    fc.assert(property, RUNS);
  });

  test('mutated text gives a plan or an error of ours', () => {
    const splice = fc.tuple(fc.nat(), fc.nat(40), fc.string({ unit: fc.constantFrom(..."\n |-[]():'0│└") }));
    const property = fc.property(queries, fc.array(splice, { maxLength: 6 }), (query, splices) => {
      let text = print(query).join('\n');
      for (const [place, length, inserted] of splices) {
        const at = place % (text.length + 1);
        text = text.slice(0, at) + inserted + text.slice(at + length);
      }
      expect([undefined, 'not-a-plan', 'indentation-lost', 'several-plans']).toContain(refusal(text));
    });
    fc.assert(property, RUNS);
  });
});
