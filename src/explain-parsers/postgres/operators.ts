import type {
  AggregateMethod,
  AggregateNode,
  DialectName,
  JoinMethod,
  JoinType,
  Movement,
  PlanNode,
  ScanMethod,
} from '../../plan/types.js';

/** What an operator's name says. The kinds that no node has are settled by the operator's inputs or details. */
export type Operator = Traits &
  (
    | { readonly kind: 'scan'; readonly method: ScanMethod }
    | { readonly kind: 'join'; readonly method: JoinMethod; readonly type: JoinType }
    | { readonly kind: 'exchange'; readonly movement: Movement }
    | { readonly kind: 'aggregate'; readonly stage: AggregateNode['stage']; readonly method?: AggregateMethod }
    | { readonly kind: Exclude<PlanNode['kind'], 'scan' | 'join' | 'exchange' | 'aggregate' | 'cte' | 'subplan'> }
    | { readonly kind: 'result' | 'gather' | 'custom-scan' | 'bitmap-index' | 'shared-scan' | 'sequence' }
  );

interface Traits {
  /** The fewest inputs that it has in a whole plan. */
  readonly inputs: number;
  /** The engines that print it, likeliest first; absent where all may. */
  readonly printedBy?: readonly DialectName[];
  /** The PostgreSQL version that introduced it. */
  readonly since?: number;
}

type OperatorTable = Readonly<Record<string, Operator>>;

const PASS: Operator = { kind: 'pass', inputs: 1 };
const SOURCE: Operator = { kind: 'source', inputs: 0 };
const MODIFY: Operator = { kind: 'modify', inputs: 1 };
const SET_OPERATION: Operator = { kind: 'set-operation', inputs: 1 };
export const UNKNOWN: Operator = { kind: 'unknown', inputs: 0 };

function scan(method: ScanMethod): Operator {
  return { kind: 'scan', method, inputs: method === 'bitmap' ? 1 : 0 };
}

function aggregate(method?: AggregateMethod): Operator {
  return { kind: 'aggregate', stage: 'whole', method, inputs: 1 };
}

function exchange(movement: Movement): Operator {
  return { kind: 'exchange', movement, inputs: 1 };
}

function all(names: readonly string[], operator: Operator): OperatorTable {
  return Object.fromEntries(names.map((name) => [name, operator]));
}

/** The three join methods with one join type, such as `Hash Left Join`. */
function joins(words: string, type: JoinType, since?: number): OperatorTable {
  return {
    [`Hash ${words}`]: { kind: 'join', method: 'hash', type, inputs: 2, since },
    [`Merge ${words}`]: { kind: 'join', method: 'merge', type, inputs: 2, since },
    [`Nested Loop ${words}`]: { kind: 'join', method: 'nested-loop', type, inputs: 2, since },
  };
}

function only(printedBy: readonly DialectName[], table: OperatorTable): OperatorTable {
  return Object.fromEntries(Object.entries(table).map(([name, operator]) => [name, { ...operator, printedBy }]));
}

const POSTGRES: OperatorTable = {
  'Seq Scan': scan('seq'),
  ...all(['Index Scan', 'Index Scan Backward'], scan('index')),
  ...all(['Index Only Scan', 'Index Only Scan Backward'], scan('index-only')),
  'Bitmap Heap Scan': scan('bitmap'),
  'Bitmap Index Scan': { kind: 'bitmap-index', inputs: 0 },
  'Tid Scan': scan('tid'),
  'Tid Range Scan': { ...scan('tid'), since: 14 },
  ...all(['Sample Scan', 'Foreign Scan', 'Foreign Insert', 'Foreign Update', 'Foreign Delete'], scan('other')),
  'Custom Scan': { kind: 'custom-scan', inputs: 0 },
  ...all(['Function Scan', 'Table Function Scan', 'Values Scan', 'Named Tuplestore Scan'], SOURCE),
  Result: { kind: 'result', inputs: 0 },
  'Subquery Scan': { kind: 'subquery', inputs: 1 },
  ...all(['CTE Scan', 'WorkTable Scan'], { kind: 'cte-scan', inputs: 0 }),

  'Nested Loop': { kind: 'join', method: 'nested-loop', type: 'inner', inputs: 2 },
  ...joins('Join', 'inner'),
  ...joins('Left Join', 'left'),
  ...joins('Right Join', 'right'),
  ...joins('Full Join', 'full'),
  ...joins('Semi Join', 'semi'),
  ...joins('Anti Join', 'anti'),
  ...joins('Right Anti Join', 'right-anti', 16),
  ...joins('Right Semi Join', 'right-semi', 18),

  Gather: { kind: 'gather', inputs: 1 },
  'Gather Merge': { ...exchange('workers'), printedBy: ['postgres'] },
  Aggregate: aggregate(),
  HashAggregate: aggregate('hashed'),
  MixedAggregate: aggregate('mixed'),
  ...all(['GroupAggregate', 'Group', 'Unique'], aggregate('sorted')),
  ...all(['Append', 'Merge Append'], SET_OPERATION),
  ...all(['SetOp Intersect', 'SetOp Intersect All', 'SetOp Except', 'SetOp Except All'], SET_OPERATION),
  ...all(['HashSetOp Intersect', 'HashSetOp Intersect All', 'HashSetOp Except', 'HashSetOp Except All'], SET_OPERATION),
  'Recursive Union': { ...SET_OPERATION, inputs: 2 },
  ...all(['Insert', 'Update', 'Delete'], MODIFY),
  Merge: { ...MODIFY, since: 15 },
  Sort: { kind: 'sort', inputs: 1 },
  'Incremental Sort': { kind: 'sort', inputs: 1, since: 13 },
  Limit: { kind: 'limit', inputs: 1 },
  WindowAgg: { kind: 'window', inputs: 1 },
  Memoize: { kind: 'memoize', inputs: 1, since: 14 },
  ...all(['Hash', 'Materialize', 'ProjectSet', 'LockRows', 'BitmapOr'], PASS),
  BitmapAnd: { ...PASS, inputs: 2 },
};

/** Hologres's optimizer descends from GPORCA, so these may come from either. */
const ORCA: OperatorTable = only(['cloudberry', 'hologres'], {
  'Gather Motion': exchange('gather'),
  'Redistribute Motion': exchange('shuffle'),
  'Broadcast Motion': exchange('broadcast'),
  'Shared Scan': { kind: 'shared-scan', inputs: 0 },
  Sequence: { kind: 'sequence', inputs: 2 },
  'Partition Selector': { ...PASS, inputs: 0 },
  ...all(['Assert', 'Split'], PASS),
  ...joins('Left Anti Semi (Not-In) Join', 'anti'),
  ...joins('Left Anti Semi Join', 'anti'),
});

const CLOUDBERRY: OperatorTable = only(['cloudberry'], {
  ...all(['Dynamic Seq Scan', 'Table Scan', 'Dynamic Table Scan', 'Parquet table Scan'], scan('seq')),
  ...all(['Append-only Scan', 'Append-only Columnar Scan'], scan('seq')),
  'Dynamic Index Scan': scan('index'),
  'Dynamic Index Only Scan': scan('index-only'),
  ...all(['Dynamic Bitmap Heap Scan', 'Bitmap Table Scan', 'Dynamic Bitmap Table Scan'], scan('bitmap')),
  ...all(['Bitmap Append-Only Row-Oriented Scan', 'Bitmap Append-Only Column-Oriented Scan'], scan('bitmap')),
  'Dynamic Bitmap Index Scan': { kind: 'bitmap-index', inputs: 0 },
  ...all(['External Scan', 'Dynamic Foreign Scan'], scan('other')),
  ...joins('EXISTS Join', 'semi'),
  'Explicit Gather Motion': exchange('gather'),
  'Explicit Redistribute Motion': exchange('shuffle'),
  'Broadcast Workers Motion': exchange('broadcast'),
  Window: { kind: 'window', inputs: 1 },
  ...all(['Split Update', 'Split Merge', 'TupleSplit', 'RowTrigger', 'Repeat', 'RuntimeFilter'], PASS),
});

const HOLOGRES: OperatorTable = only(['hologres'], {
  'Index Seek': scan('index'),
  'Cross Join': { kind: 'join', method: 'nested-loop', type: 'cross', inputs: 2 },
  ...joins('Left Semi Join', 'semi'),
  ...joins('Left Anti Join', 'anti'),
  Redistribution: exchange('shuffle'),
  Broadcast: exchange('broadcast'),
  ...all(['Local Gather', 'Exchange (Gather Exchange)', 'Parallelism (Gather Exchange)'], exchange('local')),
  Filter: { kind: 'filter', inputs: 1 },
  ...all(['Project', 'Decode', 'DecodeNode'], PASS),
  ...all(['ExecuteExternalSQL', 'Forward'], { kind: 'result', inputs: 0 }),
});

const OPERATORS: ReadonlyMap<string, Operator> = new Map(
  Object.entries({ ...POSTGRES, ...ORCA, ...CLOUDBERRY, ...HOLOGRES }),
);

/** Words that may stand ahead of an operator's name, and the stage that each gives an aggregate. */
const PREFIXES: ReadonlyMap<string, AggregateNode['stage'] | undefined> = new Map([
  ['Parallel', undefined],
  ['Async', undefined],
  ['Vec', undefined],
  ['Partial', 'partial'],
  ['Streaming', 'partial'],
  ['Finalize', 'final'],
  ['Final', 'final'],
]);

export function operatorNamed(name: string): Operator {
  const listed = OPERATORS.get(name);
  if (listed) return listed;
  const blank = name.indexOf(' ');
  const prefix = name.slice(0, blank);
  if (blank < 0 || !PREFIXES.has(prefix)) return UNKNOWN;
  const operator = operatorNamed(name.slice(blank + 1));
  const stage = PREFIXES.get(prefix);
  return stage && operator.kind === 'aggregate' ? { ...operator, stage } : operator;
}

export function beginsOperatorName(text: string): boolean {
  return [...OPERATORS.keys(), ...PREFIXES.keys()].some((name) => name.startsWith(text));
}

/** What an engine's silence or a round number means. */
interface EngineDefaults {
  /** The row estimate that it prints for a table without statistics. */
  readonly defaultRows?: number;
  readonly printsRuntimeFilters?: boolean;
}

export const ENGINE_DEFAULTS: Partial<Record<DialectName, EngineDefaults>> = {
  hologres: { defaultRows: 1000, printsRuntimeFilters: true },
};
