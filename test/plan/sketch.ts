import type { DialectName } from '../../src/plan/types.js';

/** A plan in outline, which `explain` prints in the format of any engine. Rows are totals for the whole cluster. */
export type Sketch =
  | { kind: 'scan'; table: string; rows: number; filter?: string }
  | ({ kind: 'join'; outer: Sketch; inner: Sketch } & Required<JoinOptions>)
  | { kind: 'aggregate'; input: Sketch; stages: 1 | 2; rows: number }
  | { kind: 'union'; inputs: Sketch[]; rows: number };

interface JoinOptions {
  method?: 'hash' | 'loop';
  move?: 'broadcast' | 'shuffle';
  type?: 'inner' | 'left' | 'right';
  runtimeFilter?: boolean;
  rows?: number;
  /** The equality, with the outer side's column first. */
  key?: string;
}

export const scan = (table: string, rows = 600, filter?: string): Sketch => ({ kind: 'scan', table, rows, filter });
export const aggregate = (input: Sketch, stages: 1 | 2): Sketch => ({ kind: 'aggregate', input, stages, rows: 30 });
export const union = (inputs: Sketch[]): Sketch => ({ kind: 'union', inputs, rows: 600 * inputs.length });

export function join(outer: Sketch, inner: Sketch, options: JoinOptions = {}): Sketch {
  const defaults = {
    method: 'hash',
    move: 'broadcast',
    type: 'inner',
    runtimeFilter: false,
    rows: outer.rows,
    key: 'a = b',
  } as const;
  return { kind: 'join', outer, inner, ...defaults, ...options };
}

interface Operator {
  name: string;
  rows: number;
  details?: string[];
  inputs?: Operator[];
}

type Move = 'broadcast' | 'shuffle' | 'gather';

/** `seed` changes every cost and id, and nothing else. */
export function explain(dialect: DialectName, sketch: Sketch, seed = 0): string {
  return dialect === 'doris' || dialect === 'starrocks'
    ? fragments(dialect, sketch, seed)
    : indented(dialect, sketch, seed);
}

const SEGMENTS = 3;

function indented(dialect: DialectName, sketch: Sketch, seed: number): string {
  let slice = seed;
  const share = (rows: number) => (dialect === 'cloudberry' ? Math.ceil(rows / SEGMENTS) : rows);

  function moved(move: Move, input: Operator, total: number): Operator {
    if (dialect === 'postgres') return input;
    const hologres = { broadcast: 'Broadcast', shuffle: 'Redistribution', gather: 'Gather' }[move];
    const motion = {
      broadcast: 'Broadcast Motion 3:3',
      shuffle: 'Redistribute Motion 3:3',
      gather: 'Gather Motion 3:1',
    }[move];
    const name = dialect === 'hologres' ? hologres : `${motion}  (slice${++slice}; segments: 3)`;
    const copies = dialect === 'hologres' && move === 'broadcast' ? SEGMENTS : 1;
    return { name, rows: move === 'shuffle' ? share(total) : total * copies, inputs: [input] };
  }

  function build(node: Sketch): Operator {
    const rows = share(node.rows);
    if (node.kind === 'union') return { name: 'Append', rows, inputs: node.inputs.map(build) };
    if (node.kind === 'scan') {
      const read = {
        name: `Seq Scan on ${node.table}`,
        rows,
        details: node.filter ? [`Filter: (${node.filter})`] : [],
      };
      return dialect === 'hologres' ? { name: 'Local Gather', rows, inputs: [read] } : read;
    }
    if (node.kind === 'aggregate') {
      if (node.stages === 1) return { name: 'Aggregate', rows, inputs: [build(node.input)] };
      const partial = { name: 'Partial Aggregate', rows, inputs: [build(node.input)] };
      return { name: `${dialect === 'hologres' ? 'Final' : 'Finalize'} Aggregate`, rows, inputs: [partial] };
    }
    const outer = node.move === 'shuffle' ? moved('shuffle', build(node.outer), node.outer.rows) : build(node.outer);
    const inner = moved(node.move, build(node.inner), node.inner.rows);
    const type = { inner: '', left: 'Left ', right: 'Right ' }[node.type];
    const held = { name: node.method === 'hash' ? 'Hash' : 'Materialize', rows: inner.rows, inputs: [inner] };
    if (node.method === 'loop')
      return { name: type ? `Nested Loop ${type}Join` : 'Nested Loop', rows, inputs: [outer, held] };
    const details = [`Hash Cond: (${node.key})`, ...(node.runtimeFilter ? [`Runtime Filter Cond: (${node.key})`] : [])];
    return { name: `Hash ${type}Join`, rows, details, inputs: [outer, held] };
  }

  function print({ name, rows, details = [], inputs = [] }: Operator, depth: number): string[] {
    const pad = ' '.repeat(6 * depth);
    const head = `${depth ? `${pad.slice(4)}->  ` : ''}${name}  (cost=0.00..${900 - depth + seed}.00 rows=${rows} width=8)`;
    return [
      head,
      ...details.map((detail) => `${pad}  ${detail}`),
      ...inputs.flatMap((input) => print(input, depth + 1)),
    ];
  }

  const footer = dialect === 'cloudberry' ? ['Optimizer: GPORCA'] : [];
  return [...print(moved('gather', build(sketch), sketch.rows), 0), ...footer].join('\n');
}

function fragments(dialect: 'doris' | 'starrocks', sketch: Sketch, seed: number): string {
  const isDoris = dialect === 'doris';
  const sent: { id: number; partitioning: string; top: Operator }[] = [];
  let lastId = seed;
  const named = (name: string) => `${++lastId}:${isDoris ? 'V' : ''}${name}`;

  function moved(move: Move, top: Operator): Operator {
    const name = named('EXCHANGE');
    sent.unshift({ id: lastId, partitioning: move === 'shuffle' ? 'HASH_PARTITIONED: 1: a' : 'UNPARTITIONED', top });
    return { name, rows: top.rows };
  }

  function build(node: Sketch): Operator {
    const { rows } = node;
    if (node.kind === 'union') return { name: named('UNION'), rows, inputs: node.inputs.map(build) };
    if (node.kind === 'scan') {
      const table = isDoris
        ? `TABLE: fleet.${node.table}(${node.table}), PREAGGREGATION: ON`
        : `table: ${node.table}, rollup: ${node.table}`;
      return {
        name: named('OlapScanNode'),
        rows,
        details: [table, ...(node.filter ? [`PREDICATES: ${node.filter}`] : [])],
      };
    }
    if (node.kind === 'aggregate') {
      const inputs = [build(node.input)];
      if (node.stages === 1) return { name: named('AGGREGATE (update finalize)'), rows, inputs };
      const partial = { name: named('AGGREGATE (update serialize)'), rows, inputs };
      return { name: named('AGGREGATE (merge finalize)'), rows, inputs: [partial] };
    }
    const outer = node.move === 'shuffle' ? moved('shuffle', build(node.outer)) : build(node.outer);
    const inputs = [outer, moved(node.move, build(node.inner))];
    if (node.method === 'loop') {
      return {
        name: named(isDoris ? 'NESTED LOOP JOIN' : 'NESTLOOP JOIN'),
        rows,
        details: ['join op: CROSS JOIN'],
        inputs,
      };
    }
    const type = { inner: 'INNER', left: 'LEFT OUTER', right: 'RIGHT OUTER' }[node.type];
    const mode = node.move === 'shuffle' ? 'PARTITIONED' : 'BROADCAST';
    const filter = isDoris ? 'runtime filters: RF000[bloom] <- b[#2]' : 'build runtime filters:';
    const operation = `join op: ${type} JOIN${isDoris ? `(${mode})[]` : ` (${mode})`}`;
    return {
      name: named('HASH JOIN'),
      rows,
      details: [operation, `equal join conjunct: ${node.key}`, ...(node.runtimeFilter ? [filter] : [])],
      inputs,
    };
  }

  function print({ name, rows, details = [], inputs = [] }: Operator, first: string, rest: string): string[] {
    const [straight, ...branches] = inputs;
    const bar = straight ? '|  ' : '   ';
    return [
      `${first}${name}`,
      ...[...details, `cardinality${isDoris ? '=' : ': '}${rows}`, ''].map((detail) => `${rest}${bar}${detail}`),
      ...branches.flatMap((branch) => print(branch, `${rest}|----`, `${rest}|    `)),
      ...(straight ? print(straight, rest, rest) : []),
    ];
  }

  const root = moved('gather', build(sketch));
  return [
    ...['PLAN FRAGMENT 0', '', '  RESULT SINK', '', ...print(root, '  ', '  ')],
    ...sent.flatMap(({ id, partitioning, top }, index) => [
      ...[`PLAN FRAGMENT ${index + 1}`, '', '  STREAM DATA SINK', `    EXCHANGE ID: ${id}`, `    ${partitioning}`, ''],
      ...print(top, '  ', '  '),
    ]),
  ].join('\n');
}
