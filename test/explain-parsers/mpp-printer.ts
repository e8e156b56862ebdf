import fc from 'fast-check';
import type { PlanForm } from '../../src/plan/types.js';

// Generates Doris and StarRocks plans and prints them in each form, for property tests and the benchmark.

export type Mode = 'broadcast' | 'shuffle' | 'bucket-shuffle' | 'colocate';
type Movement = 'broadcast' | 'shuffle' | 'bucket' | 'gather' | 'random';

export type Relation =
  | { op: 'scan'; table: string }
  | { op: 'consumer' }
  | { op: 'join'; type: 'INNER' | 'LEFT OUTER' | 'LEFT SEMI'; mode: Mode; inputs: [Relation, Relation] }
  | { op: 'union' | 'aggregate' | 'project'; inputs: Relation[] };

/** `shared` is what the consumers in `body` read. */
export interface Query {
  body: Relation;
  shared?: Relation;
}

function relations(leaves: fc.Arbitrary<Relation>) {
  return fc.letrec<{ relation: Relation }>((tie) => ({
    relation: fc.oneof(
      { maxDepth: 5, depthSize: 'medium' },
      leaves,
      {
        weight: 3,
        arbitrary: fc.record({
          op: fc.constant('join' as const),
          type: fc.constantFrom('INNER', 'LEFT OUTER', 'LEFT SEMI'),
          mode: fc.constantFrom('broadcast', 'shuffle', 'bucket-shuffle', 'colocate'),
          inputs: fc.tuple(tie('relation'), tie('relation')),
        }),
      },
      fc.record({
        op: fc.constant('union' as const),
        inputs: fc.array(tie('relation'), { minLength: 2, maxLength: 4 }),
      }),
      fc.record({ op: fc.constantFrom('aggregate', 'project'), inputs: fc.tuple(tie('relation')) }),
    ),
  })).relation;
}

const scans = fc.record({
  op: fc.constant('scan' as const),
  table: fc.constantFrom('riders', 'trips', 'Docks', 'bikes_1', 'fares2024', '车站'),
});

function readsShared(relation: Relation): boolean {
  return relation.op === 'consumer' || ('inputs' in relation && relation.inputs.some(readsShared));
}

function isShared(relation: Relation): boolean {
  return relation.op === 'consumer' || (relation.op === 'project' && relation.inputs.some(isShared));
}

/** The rows of a shared CTE lie in no bucket, so no engine joins them in place. */
function isPlannable(relation: Relation): boolean {
  if (!('inputs' in relation)) return true;
  const inPlace = relation.op === 'join' && relation.mode !== 'broadcast' ? EXCHANGES[relation.mode] : undefined;
  return relation.inputs.every((input, side) => isPlannable(input) && !(inPlace && !inPlace[side] && isShared(input)));
}

export const queries: fc.Arbitrary<Query> = fc
  .tuple(
    relations(fc.oneof({ weight: 5, arbitrary: scans }, fc.constant({ op: 'consumer' as const }))),
    relations(scans),
  )
  .filter(([body]) => isPlannable(body))
  .map(([body, shared]) => (readsShared(body) ? { body, shared } : { body }));

/** A union of chains of eight joins each. */
export function largeQuery(chains: number): Query {
  const modes: Mode[] = ['broadcast', 'shuffle', 'bucket-shuffle', 'colocate'];
  const chain = (branch: number) => {
    let left: Relation = { op: 'scan', table: `trips_${branch}` };
    for (const [index, mode] of [...modes, ...modes].entries()) {
      const right: Relation = { op: 'scan', table: `docks_${index}` };
      left = { op: 'project', inputs: [{ op: 'join', type: 'INNER', mode, inputs: [left, right] }] };
    }
    return { op: 'aggregate', inputs: [left] } satisfies Relation;
  };
  return { body: { op: 'union', inputs: Array.from({ length: chains }, (_, branch) => chain(branch)) } };
}

/** A relation with its exchanges and aggregate stages in place. */
interface Operator {
  id: number;
  op: Relation['op'] | 'exchange' | 'partial' | 'producer' | 'anchor' | 'result';
  inputs: Operator[];
  table?: string;
  type?: string;
  mode?: Mode;
  movement?: Movement;
}

const EXCHANGES: Record<Mode, [Movement?, Movement?]> = {
  broadcast: [undefined, 'broadcast'],
  shuffle: ['shuffle', 'shuffle'],
  'bucket-shuffle': [undefined, 'bucket'],
  colocate: [],
};

function lower({ body, shared }: Query) {
  let id = 0;
  const make = (op: Operator['op'], inputs: Operator[], rest = {}): Operator => ({ ...rest, id: id++, op, inputs });
  // A consumer is always read through an exchange.
  const input = (relation: Relation, movement?: Movement): Operator => {
    const moved = movement ?? (relation.op === 'consumer' ? 'random' : undefined);
    return moved ? make('exchange', [visit(relation)], { movement: moved }) : visit(relation);
  };
  const visit = (relation: Relation): Operator => {
    if (!('inputs' in relation)) return make(relation.op, [], relation);
    const movements = relation.op === 'join' ? EXCHANGES[relation.mode] : [];
    const inputs = relation.inputs.map((each, index) => input(each, movements[index]));
    if (relation.op !== 'aggregate') return make(relation.op, inputs, relation);
    return make('aggregate', [make('exchange', [make('partial', inputs)], { movement: 'shuffle' })]);
  };
  const producer = shared && make('producer', [input(shared)]);
  const result = make('result', [input(body, 'gather')]);
  return { result, producer, root: producer ? make('anchor', [producer, result]) : result };
}

type Wording = Record<Operator['op'], (node: Operator) => string[]>;

interface Drawing {
  branch: [middle: string, last: string];
  below: [middle: string, last: string];
  detail?: (node: Operator) => string;
}

function draw(node: Operator, wording: Wording, drawing: Drawing, lines: string[] = [], lead = '', indent = '') {
  const [head, ...details] = wording[node.op](node);
  lines.push(lead + head);
  for (const detail of details) lines.push(indent + drawing.detail?.(node) + detail);
  for (const [index, input] of node.inputs.entries()) {
    const place = index === node.inputs.length - 1 ? 1 : 0;
    draw(input, wording, drawing, lines, indent + drawing.branch[place], indent + drawing.below[place]);
  }
  return lines;
}

const DASHES: Drawing = { branch: ['--', '--'], below: ['--', '--'] };
const SPECS = { broadcast: 'Replicated', shuffle: 'Hash', bucket: 'Hash', gather: 'Gather', random: 'ExecutionAny' };
const spec = (node: Operator) => `DistributionSpec${SPECS[node.movement as Movement]}`;
const underscored = (node: Operator) => `${node.type} JOIN`.replaceAll(' ', '_');

function shapeWording(word: (node: Operator) => string): Wording {
  return {
    scan: ({ table, id }) => [`PhysicalOlapScan[${table}] apply RFs: RF${id}`],
    consumer: () => ['PhysicalCteConsumer ( cteId=CTEId#0 )'],
    join: (node) => [
      `hashJoin[${underscored(node)}${word(node)}] hashCondition=((dock_id = id)) otherCondition=() build RFs:RF${node.id} id->[dock_id]`,
    ],
    union: () => ['PhysicalUnion'],
    aggregate: () => ['hashAgg[GLOBAL]'],
    partial: () => ['hashAgg[LOCAL]'],
    project: () => ['PhysicalProject'],
    exchange: (node) => [`PhysicalDistribute[${spec(node)}]`],
    producer: () => ['PhysicalCteProducer ( cteId=CTEId#0 )'],
    anchor: () => ['PhysicalCteAnchor ( cteId=CTEId#0 )'],
    result: () => ['PhysicalResultSink'],
  };
}

/** Since July 2024 a word stands for the exchanges under a join, and says only which inputs have one. */
function namedShape(query: Query) {
  const words = new Map<number, string>();
  const hide = (node: Operator): Operator => {
    if (node.op !== 'join') return { ...node, inputs: node.inputs.map(hide) };
    const [left, right] = node.inputs.map((input) => input.movement);
    const rightOnly = right === 'broadcast' ? 'broadcast' : 'bucketShuffle';
    if (left) words.set(node.id, right ? 'shuffle' : 'shuffleBucket');
    else words.set(node.id, right ? rightOnly : 'colocated');
    return { ...node, inputs: node.inputs.map((input) => hide((input.movement && input.inputs[0]) || input)) };
  };
  const root = hide(lower(query).root);
  return draw(
    root,
    shapeWording(({ id }) => ` ${words.get(id)}`),
    DASHES,
  );
}

const physical = (name: string, attributes: string) => (node: Operator) => [
  `Physical${name}[${node.id}]@${node.id} ( stats=1,200, ${attributes} )`,
];

const PHYSICAL: Wording = {
  scan: ({ table, id }) => [`PhysicalOlapScan[${table}]@${id} ( stats=1,200 )`],
  consumer: physical('CTEConsumer', 'cteId=CTEId#0'),
  join: (node) =>
    physical('HashJoin', `type=${underscored(node)}, hashCondition=[(dock_id#1 = id#2)], otherCondition=[]`)(node),
  union: physical('Union', 'qualifier=ALL'),
  aggregate: physical('HashAggregate', 'aggPhase=GLOBAL, aggMode=BUFFER_TO_RESULT'),
  partial: physical('HashAggregate', 'aggPhase=LOCAL, aggMode=INPUT_TO_BUFFER'),
  project: physical('Project', 'projects=[dock_id#1]'),
  exchange: (node) => physical('Distribute', `distributionSpec=${spec(node)}`)(node),
  producer: physical('CTEProducer', 'cteId=CTEId#0'),
  anchor: physical('CTEAnchor', 'cteId=CTEId#0'),
  result: physical('ResultSink', 'outputExprs=[dock_id#1]'),
};

const ESTIMATES = 'row: 1200, cpu: 4800.00, memory: 0.00, network: 0.00, cost: 2400.00';
const logical = (head: string) => [`- ${head}`, `Estimates: {${ESTIMATES}}`];
const LOGICAL_EXCHANGES = { broadcast: 'BROADCAST', shuffle: 'SHUFFLE', bucket: 'SHUFFLE', gather: 'GATHER' };

const LOGICAL: Wording = {
  scan: ({ table }) => [...logical(`SCAN [${table}] => [1:dock_id]`), 'partitionRatio: 1/1, tabletRatio: 8/8'],
  consumer: () => logical('CTEConsume[1]'),
  join: ({ type }) => logical(`HASH/${type} JOIN [1:dock_id = 2:id] => [1:dock_id]`),
  union: () => logical('UNION => [1:dock_id]'),
  aggregate: () => logical('AGGREGATE(GLOBAL) [1:dock_id]'),
  partial: () => logical('AGGREGATE(LOCAL) [1:dock_id]'),
  project: () => logical('DECODE => [1]'),
  exchange: ({ movement }) => logical(`EXCHANGE(${LOGICAL_EXCHANGES[movement as 'gather'] ?? 'ROUND_ROBIN'})`),
  producer: () => ['- CTEProduce[1]'],
  anchor: () => logical('CTEAnchor[1]'),
  result: () => ['- Output => [1:dock_id]'],
};

function logicalPlan(query: Query) {
  const { result, producer, root } = lower(query);
  const top = producer ? { ...result, inputs: [{ ...root, inputs: [producer, ...result.inputs] }] } : result;
  return draw(top, LOGICAL, { branch: ['    ', '    '], below: ['    ', '    '], detail: () => '        ' });
}

/** `sends` are the exchanges that read the fragment: none for the first. */
interface Fragment {
  root: Operator;
  sends: Operator[];
  isShared?: boolean;
}

function fragmentsOf(query: Query): Fragment[] {
  const { result, producer } = lower(query);
  const fragments: Fragment[] = [];
  const readers: Operator[] = [];
  const cut = (node: Operator): Operator => {
    const [input] = node.inputs;
    if (node.op !== 'exchange' || !input) return { ...node, inputs: node.inputs.map(cut) };
    if (input.op === 'consumer') readers.push(node);
    else add(input, [node]);
    return { ...node, inputs: [] };
  };
  const add = (top: Operator, sends: Operator[], isShared = false) => {
    const fragment = { root: top, sends, isShared };
    fragments.push(fragment);
    fragment.root = cut(top);
  };
  add(result.inputs[0] as Operator, []);
  if (producer) add(producer.inputs[0] as Operator, readers, true);
  return fragments;
}

const MODES = {
  broadcast: 'BROADCAST',
  shuffle: 'PARTITIONED',
  'bucket-shuffle': 'BUCKET_SHUFFLE',
  colocate: 'COLOCATE',
};
const PARTITIONINGS = {
  broadcast: 'UNPARTITIONED',
  gather: 'UNPARTITIONED',
  shuffle: 'HASH_PARTITIONED',
  bucket: 'BUCKET_SHUFFLE_HASH_PARTITIONED',
  random: 'RANDOM',
};
const modeOf = (node: Operator) => MODES[node.mode as Mode];
const partitioningOf = (node: Operator) => PARTITIONINGS[node.movement as Movement];
const padded = (node: Operator) => String(node.id).padStart(2, '0');
const streamSink = (to: Operator) => ['STREAM DATA SINK', `  EXCHANGE ID: ${padded(to)}`, `  ${partitioningOf(to)}`];
const verboseSink = (to: Operator) => [`OutPut Partition: ${partitioningOf(to)}`, `OutPut Exchange Id: ${padded(to)}`];

const DORIS = {
  scan: ({ table }) => [
    'VOlapScanNode',
    `TABLE: city.${table}(${table}), PREAGGREGATION: ON`,
    `partitions=1/1 (${table})`,
    'tablets=8/8, tabletList=20011,20013,20015 ...',
    'cardinality=1200, avgRowSize=0.0, numNodes=1',
  ],
  join: (node) => [
    'VHASH JOIN',
    `join op: ${node.type} JOIN(${modeOf(node)})[]`,
    'equal join conjunct: (dock_id[#1] = id[#2])',
    'cardinality=1,200',
  ],
  union: () => ['VUNION'],
  aggregate: () => ['VAGGREGATE (merge finalize)', 'group by: dock_id[#1]'],
  partial: () => ['VAGGREGATE (update serialize)', 'STREAMING', 'group by: dock_id[#1]'],
  project: () => ['VREPEAT_NODE', 'output slots: `dock_id`'],
  exchange: () => ['VEXCHANGE', 'offset: 0'],
} as Wording;

function starrocksWording(isVerbose: boolean) {
  const column = (name: string) => (isVerbose ? `[${name}, INT, true]` : name);
  const rows = isVerbose ? ['cardinality: 1200'] : [];
  return {
    scan: ({ table }) =>
      isVerbose
        ? ['OlapScanNode', `table: ${table}, rollup: ${table}`, 'partitionsRatio=1/1, tabletsRatio=8/8', ...rows]
        : [
            'OlapScanNode',
            `TABLE: ${table}`,
            'partitions=1/1',
            `rollup: ${table}`,
            'tabletRatio=8/8',
            'cardinality=1200',
          ],
    join: (node) => [
      'HASH JOIN',
      `join op: ${node.type} JOIN (${modeOf(node)})`,
      `equal join conjunct: ${column('1: dock_id')} = ${column('2: id')}`,
      ...rows,
    ],
    union: () => ['UNION', ...rows],
    aggregate: () => ['AGGREGATE (merge finalize)', `group by: ${column('1: dock_id')}`, ...rows],
    partial: () => ['AGGREGATE (update serialize)', 'STREAMING', `group by: ${column('1: dock_id')}`, ...rows],
    project: () => ['Project', '<slot 1> : 1: dock_id', ...rows],
    exchange: () => ['EXCHANGE', ...rows],
  } as Wording;
}

function drawFragment(node: Operator, wording: Wording, lines: string[], lead: string, indent: string) {
  const [head, ...details] = wording[node.op](node);
  const [first, ...others] = node.inputs;
  lines.push(`${lead}${node.id}:${head}`);
  for (const detail of details) lines.push(`${indent}${first ? '|  ' : '   '}${detail}`);
  if (!first) return;
  lines.push(`${indent}|`);
  for (const other of others) {
    drawFragment(other, wording, lines, `${indent}|----`, `${indent}|    `);
    lines.push(`${indent}|`);
  }
  drawFragment(first, wording, lines, indent, indent);
}

function sinkOf({ sends, isShared }: Fragment, stream: typeof streamSink) {
  if (sends.length === 0) return ['RESULT SINK'];
  return [...(isShared ? ['MultiCastDataSinks'] : []), ...sends.flatMap(stream)];
}

function fragmentsPlan(wording: Wording, stream: typeof streamSink) {
  return (query: Query) =>
    fragmentsOf(query).flatMap((fragment, number) => {
      const header = ['PARTITION: RANDOM', '', ...sinkOf(fragment, stream), ''];
      const lines = [`PLAN FRAGMENT ${number}`, ...header.map((line) => `  ${line}`)];
      drawFragment(fragment.root, wording, lines, '  ', '  ');
      return [...lines, ''];
    });
}

/** A node of the TREE and GRAPH forms, in which a shared fragment stands under each of its readers. */
interface Card {
  ids: number[];
  lines: string[];
  inputs: Card[];
}

function cardsOf(query: Query): Card {
  const fragments = fragmentsOf(query);
  const senders = new Map(fragments.flatMap(({ sends }, number) => sends.map(({ id }) => [id, number])));
  const card = (node: Operator, number: number): Card => {
    const [name, ...details] = DORIS[node.op](node);
    const sender = senders.get(node.id);
    const inputs = sender === undefined ? node.inputs.map((input) => card(input, number)) : [sink(sender)];
    return { ids: [node.id], lines: [`[${node.id}: ${name}]`, `[Fragment: ${number}]`, ...details], inputs };
  };
  const sink = (number: number): Card => {
    const fragment = fragments[number] as Fragment;
    const ids = (number === 0 ? [fragment.root] : fragment.sends).map(({ id }) => id);
    const stream = `[${ids[0]}: ${number === 0 ? 'ResultSink' : 'DataStreamSink'}]`;
    const lines = [fragment.isShared ? '[MultiCastDataSink]' : stream, `[Fragment: ${number}]`];
    return { ids, lines: [...lines, ...sinkOf(fragment, streamSink)], inputs: [card(fragment.root, number)] };
  };
  return sink(0);
}

function treeOf({ ids, lines, inputs }: Card, lead = ''): string[] {
  return [`${lead}[${ids.join(', ')}]:${lines.join('||')}||`, ...inputs.flatMap((input) => treeOf(input, `${lead}--`))];
}

interface Sized {
  lines: string[];
  inner: number;
  width: number;
  inputs: Sized[];
}

function sized(card: Card): Sized {
  const inputs = card.inputs.map(sized);
  const inner = Math.max(...card.lines.map((line) => line.length));
  const below = inputs.reduce((total, input) => total + input.width + 1, -1);
  return { lines: card.lines, inner, width: Math.max(inner + 2, below), inputs };
}

function connectorOver(stem: number, feet: number[]) {
  const [from, to] = [Math.min(stem, feet[0] as number), Math.max(stem, feet.at(-1) as number)];
  const cells = Array.from({ length: to - from + 1 }, () => '─');
  const edge = (at: number, [left, middle, right]: string) =>
    [left, right, middle][[from, to, at].indexOf(at)] as string;
  for (const foot of feet) cells[foot - from] = edge(foot, '┌┬┐');
  cells[stem - from] = from === to ? '│' : edge(stem, feet.includes(stem) ? '├┼┤' : '└┴┘');
  return { from, text: cells.join('') };
}

function graphOf(root: Card) {
  const rows: string[] = [];
  const put = (row: number, column: number, text: string) => {
    rows[row] = (rows[row] ?? '').padEnd(column) + text;
  };
  const centre = (node: Sized, left: number) => left + (node.width >> 1);
  const paint = (node: Sized, left: number, top: number) => {
    const edge = '─'.repeat(node.inner);
    const box = [`┌${edge}┐`, ...node.lines.map((line) => `│${line.padEnd(node.inner)}│`), `└${edge}┘`];
    for (const [row, text] of box.entries()) put(top + row, left + ((node.width - node.inner - 2) >> 1), text);
    if (node.inputs.length === 0) return;
    let next = left;
    const feet = node.inputs.map((input) => {
      const at = next;
      next += input.width + 1;
      paint(input, at, top + box.length + 1);
      return centre(input, at);
    });
    const { from, text } = connectorOver(centre(node, left), feet);
    put(top + box.length, from, text);
  };
  paint(sized(root), 0, 0);
  return rows;
}

const profiled = (title: string, ...details: string[]) => [
  title,
  `Estimates: [${ESTIMATES}]`,
  'TotalTime: 1.250ms (4.10%) [CPUTime: 1.250ms]',
  'OutputRows: 1.200K (1200)',
  ...details,
];

const ANALYZE = {
  scan: ({ id, table }) => profiled(`OLAP_SCAN (id=${id})`, `Table: : ${table}`),
  join: (node) =>
    profiled(`HASH_JOIN (id=${node.id}) [${modeOf(node)}, ${node.type} JOIN]`, 'EqJoinConjuncts: [1: dock_id = 2: id]'),
  union: ({ id }) => profiled(`UNION (id=${id})`),
  aggregate: ({ id }) => profiled(`AGGREGATION (id=${id}) [finalize, merge]`),
  partial: ({ id }) => profiled(`AGGREGATION (id=${id}) [serialize, update]`),
  project: ({ id }) => profiled(`PROJECT (id=${id})`),
  exchange: ({ id }) => profiled(`EXCHANGE (id=${id})`),
} as Wording;

function analyzeSink({ sends, isShared }: Fragment) {
  const [first] = sends;
  if (!first) return ['RESULT_SINK'];
  const ids = sends.map(({ id }) => id).join(', ');
  const title = isShared ? `MULTI_CAST_DATA_SINK (ids=[${ids}])` : `DATA_STREAM_SINK (id=${ids})`;
  return [title, `PartitionType: ${partitioningOf(first)}`];
}

function analyzePlan(query: Query) {
  const drawing: Drawing = {
    branch: ['├──', '└──'],
    below: ['│  ', '   '],
    detail: ({ inputs }) => (inputs.length > 0 ? '│   ' : '    '),
  };
  const fragments = fragmentsOf(query).flatMap((fragment, number) => {
    const sink: Operator = { id: -1, op: 'result', inputs: [fragment.root] };
    const wording = { ...ANALYZE, result: () => analyzeSink(fragment) };
    return draw(sink, wording, drawing, [`Fragment ${number}`, '│   BackendNum: 3'], '└──', '   ');
  });
  return ['Summary', '    QueryId: 5c1e0a52-0000-4000-8000-000000000001', ...fragments];
}

export interface Printer {
  form: PlanForm;
  print(query: Query): string[];
  /** The form gives each join's distribution by name. */
  namesModes?: boolean;
}

const PHYSICAL_DRAWING: Drawing = { branch: ['|--', '+--'], below: ['|  ', '   '] };
const starrocksPlan = fragmentsPlan(starrocksWording(false), streamSink);
const UNNAMED_SHAPE = shapeWording(() => '');

export const PRINTERS = {
  'Doris shape': { form: 'doris-shape', print: namedShape },
  'Doris 2.1 shape': { form: 'doris-shape', print: (query) => draw(lower(query).root, UNNAMED_SHAPE, DASHES) },
  'Doris physical': { form: 'doris-physical', print: (query) => draw(lower(query).root, PHYSICAL, PHYSICAL_DRAWING) },
  'Doris fragments': { form: 'fragments', print: fragmentsPlan(DORIS, streamSink), namesModes: true },
  'Doris tree': { form: 'doris-tree', print: (query) => treeOf(cardsOf(query)), namesModes: true },
  'Doris graph': { form: 'doris-graph', print: (query) => graphOf(cardsOf(query)), namesModes: true },
  'StarRocks fragments': { form: 'fragments', print: starrocksPlan, namesModes: true },
  'StarRocks flush left': {
    form: 'fragments',
    print: (query) => starrocksPlan(query).map((line) => line.trimStart()),
    namesModes: true,
  },
  'StarRocks verbose': {
    form: 'fragments',
    print: fragmentsPlan(starrocksWording(true), verboseSink),
    namesModes: true,
  },
  'StarRocks logical': { form: 'starrocks-logical', print: logicalPlan },
  'StarRocks analyze': { form: 'starrocks-analyze', print: analyzePlan, namesModes: true },
} satisfies Record<string, Printer>;
