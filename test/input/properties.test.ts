import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HintcheckError } from '../../src/errors.js';
import { readCaptures } from '../../src/input/index.js';
import { framings, pastes } from './framings.js';
import { plans, plansIn } from './plans.js';

const RUNS = { seed: 20_260_309, numRuns: 600 };

interface Tree {
  readonly table: string;
  readonly inputs: readonly Tree[];
}

const table = fc.constantFrom('loans', '"Books, old"', 'bücher', '"a|b"', 'a_rather_long_name_for_a_table_of_members');
const { tree } = fc.letrec<{ tree: Tree }>((tie) => ({
  tree: fc.record({ table, inputs: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.tuple(tie('tree'), tie('tree'))) }),
}));

function postgresLines({ table, inputs }: Tree, cost: string, depth = 0): string[] {
  const arrow = depth === 0 ? '' : `${' '.repeat(6 * depth - 4)}->  `;
  const detail = ' '.repeat(arrow.length + 2);
  if (inputs.length === 0) return [`${arrow}Seq Scan on ${table}${cost}`, `${detail}Filter: (id > 1.5)`];
  const below = inputs.flatMap((input) => postgresLines(input, cost, depth + 1));
  return [`${arrow}Merge Join${cost}`, `${detail}Merge Cond: (${table}.id = b.id)`, ...below];
}

function shapeLines({ table, inputs }: Tree, depth = 1): string[] {
  const operator = inputs.length === 0 ? `PhysicalOlapScan[${table}]` : 'hashJoin[INNER_JOIN] otherCondition=()';
  return ['--'.repeat(depth) + operator, ...inputs.flatMap((input) => shapeLines(input, depth + 1))];
}

const framing = fc.constantFrom(...Object.keys(framings));
const somePastes = fc.subarray([
  'colour',
  'indented',
  'double-spaced',
  'Markdown',
  'mail quoting',
  'no-break spaces',
  'CRLF',
  'BOM',
]);
const pasted = (text: string, names: readonly string[]) => names.reduce((so, name) => pastes[name]?.(so) ?? '', text);

test('any framing, pasted in any way, gives back the same lines', () => {
  const cost = fc.constantFrom('', '  (cost=0.00..1.25 rows=25 width=4)');
  const property = fc.property(tree, cost, framing, somePastes, (root, cost, name, names) => {
    const plan =
      framings[name]?.client === 'mysql' ? ['PhysicalResultSink', ...shapeLines(root)] : postgresLines(root, cost);
    expect(plansIn(pasted(framings[name]?.print(plan) ?? '', names))).toEqual([plan]);
  });
  fc.assert(property, RUNS);
});

test('mutated text gives captures that point into it, or our own error', () => {
  const plan = fc.constantFrom(...Object.values(plans.psql), ...Object.values(plans.mysql));
  const insertion = fc.constantFrom(
    '',
    '\n',
    '"',
    '|',
    '.',
    '[',
    '```',
    '\0',
    '\nERROR:  ',
    '\nUsed: ',
    '\nlib=# ',
    '\n(3 rows)\n',
  );
  const edits = fc.array(fc.tuple(fc.nat(2000), fc.nat(60), fc.oneof(insertion, fc.string())), { maxLength: 6 });
  const property = fc.property(plan, framing, somePastes, edits, (plan, name, names, edits) => {
    const text = edits.reduce(
      (so, [at, length, inserted]) => so.slice(0, at) + inserted + so.slice(at + length),
      pasted(framings[name]?.print(plan) ?? '', names),
    );
    const lastLine = text.split(/\r\n|\r|\n/).length;
    for (const { plan, error } of capturesUnlessRefused(text)) {
      expect(plan === undefined).not.toBe(error === undefined);
      expect(plan?.numbers.length).toBe(plan?.lines.length);
      expect(plan?.numbers.filter((number) => number < 1 || number > lastLine) ?? []).toEqual([]);
    }
  });
  fc.assert(property, RUNS);
});

function capturesUnlessRefused(text: string) {
  try {
    return readCaptures(text);
  } catch (error) {
    if (error instanceof HintcheckError) return [];
    throw error;
  }
}
