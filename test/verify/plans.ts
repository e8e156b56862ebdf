// Small plans, written as nested calls and printed in an engine's format.

export interface Operator {
  head: string;
  details: string[];
  inputs: Operator[];
}

type Member = Operator | string;

/** Strings are detail lines, and operators are inputs. */
export function op(head: string, ...members: Member[]): Operator {
  return {
    head,
    details: members.filter((member) => typeof member === 'string'),
    inputs: members.filter((member) => typeof member !== 'string'),
  };
}

export const seq = (table: string, ...details: string[]) => op(`Seq Scan on ${table}`, ...details);
export const index = (table: string, name: string) => op(`Index Scan using ${name} on ${table}`);
export const indexOnly = (table: string, name: string) => op(`Index Only Scan using ${name} on ${table}`);
export const bitmap = (table: string, name: string) =>
  op(`Bitmap Heap Scan on ${table}`, op(`Bitmap Index Scan on ${name}`));
export const hash = (outer: Operator, inner: Operator, key = 'a = b', ...details: string[]) =>
  op('Hash Join', `Hash Cond: (${key})`, ...details, outer, op('Hash', inner));
export const merge = (outer: Operator, inner: Operator) => op('Merge Join', 'Merge Cond: (a = b)', outer, inner);
export const loop = (outer: Operator, inner: Operator, filter = 'o.customer_id = c.id') =>
  op('Nested Loop', `Join Filter: (${filter})`, outer, inner);
export const renamed = (head: string, operator: Operator) => ({ ...operator, head });
export const costed = (operator: Operator, rows: number, cost = 100) =>
  renamed(`${operator.head}  (cost=${cost}.00..${cost}.00 rows=${rows} width=8)`, operator);

function indented({ head, details, inputs }: Operator, depth = 0): string[] {
  const pad = ' '.repeat(6 * depth);
  return [
    depth ? `${pad.slice(4)}->  ${head}` : head,
    ...details.map((detail) => `${pad}  ${detail}`),
    ...inputs.flatMap((input) => indented(input, depth + 1)),
  ];
}

const text = (...lines: string[]) => `${lines.join('\n')}\n`;
const motion = (root: Operator) => indented(op('Gather Motion 3:1  (slice1; segments: 3)', root));

export const postgres = (root: Operator) => text('QUERY PLAN', '-'.repeat(40), ...indented(root));
export const gporca = (root: Operator) => text(...motion(root), 'Optimizer: GPORCA');
export const planner = (root: Operator) => text(...motion(root), 'Optimizer: Postgres-based planner');
export const hologres = (root: Operator) => text(...indented(op('Gather', root)), 'Optimizer: HQO version 3.0.0');

/** pg_hint_plan's report, as psql shows it ahead of the plan. */
export function report({ used = [], unused = [], duplicate = [], error = [] }: Record<string, string[]>): string {
  const lists = ['used hint:', ...used, 'not used hint:', ...unused, 'duplication hint:', ...duplicate];
  return text('LOG:  pg_hint_plan:', ...lists, 'error hint:', ...error, '');
}

export const olap = (table: string) => op(`PhysicalOlapScan[${table}]`);
export const shapeJoin = (mode: string, left: Operator, right: Operator, key = 'a = b', type = 'INNER_JOIN') =>
  op(`hashJoin[${type} ${mode}] hashCondition=((${key})) otherCondition=()`, left, right);

/** Doris's SHAPE PLAN, with a Hint log where one is given. */
export function shape(root: Operator, log?: { used?: string; unused?: string; error?: string }): string {
  const lines = ({ head, inputs }: Operator, depth: number): string[] => [
    '--'.repeat(depth) + head,
    ...inputs.flatMap((input) => lines(input, depth + 1)),
  ];
  const lists = [`Used: ${log?.used ?? ''}`, `UnUsed: ${log?.unused ?? ''}`, `SyntaxError: ${log?.error ?? ''}`];
  return text(...lines(op('PhysicalResultSink', root), 0), ...(log ? ['', 'Hint log:', ...lists] : []));
}

export const tablet = (table: string, ...details: string[]) =>
  op('OlapScanNode', `TABLE: ${table}`, ...details, 'tabletRatio=8/8');
export const modeJoin = (mode: string, left: Operator, right: Operator, key = '1: a = 2: b') =>
  op('HASH JOIN', `join op: INNER JOIN (${mode})`, `equal join conjunct: ${key}`, left, right);
export const rollup = (table: string, name: string) =>
  op('VOlapScanNode', `TABLE: shop.${table}(${name}), PREAGGREGATION: ON`);

/** The default EXPLAIN of StarRocks or Doris, as one fragment. */
export function fragment(root: Operator): string {
  let id = 0;
  const lines = (
    { head, details, inputs: [straight, ...branches] }: Operator,
    first: string,
    rest: string,
  ): string[] => [
    `${first}${id++}:${head}`,
    ...[...details, ''].map((detail) => `${rest}${straight ? '|  ' : '   '}${detail}`),
    ...branches.flatMap((branch) => lines(branch, `${rest}|----`, `${rest}|    `)),
    ...(straight ? lines(straight, rest, rest) : []),
  ];
  return text('PLAN FRAGMENT 0', '', '  RESULT SINK', '', ...lines(root, '  ', '  '));
}
