import fc from 'fast-check';

type Value = string | number | boolean;

/** A plan in both spellings, with what a reader should make of each operator. */
export interface ModelNode {
  /** The operator's line in the text form, without its costs. */
  readonly words: string;
  /** The same as keys of the structured forms. */
  readonly fields: Readonly<Record<string, Value>>;
  readonly details: Readonly<Record<string, Value>>;
  readonly expected: Readonly<Record<string, unknown>>;
  readonly rows: number;
  readonly children: readonly ModelNode[];
  /** `InitPlan 1`, `CTE name`. */
  readonly label?: string;
}

export interface PrintOptions {
  readonly costs: boolean;
}

const quote = (name: string) => (/^[a-z_][a-z\d_]*$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

const names = fc.oneof(
  fc.stringMatching(/^[a-z]{1,6}_\d$/),
  fc.constantFrom('Loan Slip', 'a.b', 'say "hi"', "o'clock", '书', 'x on y', '(cost=1..2 rows=3', '->  Sort', 'a\nb'),
);
const filters = fc
  .constantFrom('plain', "it''s", '"', 'a\n  ->  Seq Scan on fake', '(', 'x\nSubPlan 1\n\ny', 'a AND b', '\\')
  .map((literal) => `(title = '${literal}'::text)`);
const rows = fc.integer({ min: 1, max: 1_000_000 });

const SCANS = [
  ['Seq Scan', 'seq'],
  ['Tid Scan', 'tid'],
  ['Index Scan', 'index'],
  ['Index Only Scan', 'index-only'],
] as const;
const JOIN_METHODS = [
  ['Hash Join', 'Hash', 'hash'],
  ['Merge Join', 'Merge', 'merge'],
  ['Nested Loop', 'Nested Loop', 'nested-loop'],
] as const;
const JOIN_TYPES = ['Inner', 'Left', 'Right', 'Full', 'Semi', 'Anti', 'Right Anti'];
const ONE_INPUT: readonly Pick<ModelNode, 'words' | 'fields' | 'details' | 'expected'>[] = [
  { words: 'Sort', fields: { 'Node Type': 'Sort' }, details: {}, expected: { kind: 'sort' } },
  { words: 'Limit', fields: { 'Node Type': 'Limit' }, details: {}, expected: { kind: 'limit' } },
  { words: 'Materialize', fields: { 'Node Type': 'Materialize' }, details: {}, expected: { kind: 'pass' } },
  {
    words: 'Gather',
    fields: { 'Node Type': 'Gather' },
    details: { 'Workers Planned': 2 },
    expected: { kind: 'exchange', movement: 'workers' },
  },
  {
    words: 'Partial HashAggregate',
    fields: { 'Node Type': 'Aggregate', Strategy: 'Hashed', 'Partial Mode': 'Partial' },
    details: {},
    expected: { kind: 'aggregate', stage: 'partial' },
  },
];

const scans: fc.Arbitrary<ModelNode> = fc
  .tuple(fc.constantFrom(...SCANS), names, fc.option(names), names, fc.option(filters), rows)
  .map(([[type, method], table, otherName, indexName, filter, rows]) => {
    const alias = otherName === null || otherName === table ? undefined : otherName;
    const index = type.startsWith('Index') ? indexName : undefined;
    return {
      words: `${type}${index ? ` using ${quote(index)}` : ''} on ${quote(table)}${alias ? ` ${quote(alias)}` : ''}`,
      fields: {
        'Node Type': type,
        ...(index && { 'Index Name': index }),
        'Relation Name': table,
        Alias: alias ?? table,
      },
      details: { ...(filter && { Filter: filter }) },
      expected: { kind: 'scan', method, table, alias, indexes: index ? [index] : [] },
      rows,
      children: [],
    };
  });

function joins(inputs: fc.Arbitrary<ModelNode>): fc.Arbitrary<ModelNode> {
  return fc
    .tuple(fc.constantFrom(...JOIN_METHODS), fc.constantFrom(...JOIN_TYPES), inputs, inputs, rows)
    .map(([[inner, stem, method], type, left, right, rows]) => ({
      words: type === 'Inner' ? inner : `${stem} ${type} Join`,
      fields: { 'Node Type': inner, 'Join Type': type },
      details: { [method === 'nested-loop' ? 'Join Filter' : `${stem} Cond`]: '((a.x = b.x) AND (a.y = b.y))' },
      expected: { kind: 'join', method, type: type.toLowerCase().replace(' ', '-') },
      rows,
      children: [left, right],
    }));
}

function plansOfDepth(depth: number): fc.Arbitrary<ModelNode> {
  if (depth === 0) return scans;
  const inputs = plansOfDepth(depth - 1);
  const oneInput = fc
    .tuple(fc.constantFrom(...ONE_INPUT), inputs, rows)
    .map(([operator, input, rows]) => ({ ...operator, rows, children: [input] }));
  const withSubplan = fc
    .tuple(inputs, inputs, fc.constantFrom('InitPlan 1', 'CTE recent loans', 'SubPlan 2'))
    .map(([node, subplan, label]) => {
      const attached = { ...subplan, label };
      return {
        ...node,
        children: label.startsWith('Sub') ? [...node.children, attached] : [attached, ...node.children],
      };
    });
  return fc.oneof(
    scans,
    joins(inputs),
    oneInput,
    withSubplan,
    fc.array(inputs, { minLength: 2, maxLength: 3 }).map(append),
  );
}

function append(children: readonly ModelNode[]): ModelNode {
  const expected = { kind: 'set-operation' };
  return { words: 'Append', fields: { 'Node Type': 'Append' }, details: {}, expected, rows: children.length, children };
}

export const modelPlans: fc.Arbitrary<ModelNode> = plansOfDepth(4);

export function printText(root: ModelNode, { costs }: PrintOptions): string {
  const lines: string[] = [];
  function print(node: ModelNode, start: number) {
    if (node.label) lines.push(' '.repeat(start) + node.label);
    const lead = node === root ? '' : `${' '.repeat(node.label ? start + 2 : start)}->  `;
    lines.push(lead + node.words + (costs ? `  (cost=0.00..${node.rows}.50 rows=${node.rows} width=8)` : ''));
    const inner = lead.length + 2;
    for (const [key, value] of Object.entries(node.details)) lines.push(`${' '.repeat(inner)}${key}: ${value}`);
    for (const child of node.children) print(child, inner);
  }
  print(root, 0);
  return lines.join('\n');
}

function fieldsOf(node: ModelNode, { costs }: PrintOptions): Record<string, Value> {
  const estimates = { 'Startup Cost': 0, 'Total Cost': node.rows + 0.5, 'Plan Rows': node.rows, 'Plan Width': 8 };
  return {
    ...node.fields,
    ...(node.label && { 'Subplan Name': node.label }),
    ...(costs && estimates),
    ...node.details,
  };
}

function printJson(root: ModelNode, options: PrintOptions): string {
  const data = (node: ModelNode): object => ({
    ...fieldsOf(node, options),
    ...(node.children.length > 0 && { Plans: node.children.map(data) }),
  });
  return JSON.stringify([{ Plan: data(root) }], undefined, 2);
}

function printYaml(root: ModelNode, options: PrintOptions): string {
  const lines = ['- Plan: '];
  function print(node: ModelNode, column: number) {
    let lead = node === root ? ' '.repeat(column) : `${' '.repeat(column - 2)}- `;
    for (const [key, value] of Object.entries(fieldsOf(node, options))) {
      lines.push(`${lead}${key}: ${JSON.stringify(value)}`);
      lead = ' '.repeat(column);
    }
    if (node.children.length > 0) lines.push(`${lead}Plans: `);
    for (const child of node.children) print(child, column + 4);
  }
  print(root, 4);
  return lines.join('\n');
}

export const PRINTERS = { text: printText, json: printJson, yaml: printYaml };
