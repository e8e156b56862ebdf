export const DIALECT_NAMES = ['hologres', 'cloudberry', 'postgres', 'doris', 'starrocks'] as const;
export type DialectName = (typeof DIALECT_NAMES)[number];

/** The engines that an input leaves possible, likeliest first. */
export type Engines = readonly [DialectName, ...DialectName[]];

/** The layouts that plans are printed in. Each has one reader. */
export type PlanForm =
  | 'postgres-text'
  | 'postgres-structured'
  | 'fragments'
  | 'doris-shape'
  | 'doris-physical'
  | 'doris-tree'
  | 'doris-graph'
  | 'starrocks-logical'
  | 'starrocks-analyze'
  | 'doris-profile'
  | 'starrocks-profile';

/** What a form prints differently from the others. */
export interface FormTraits {
  /** It names a scan's table even where that reads one of the table's rollups. */
  readonly hidesRollups?: boolean;
  /** It says of no join whether that builds a runtime filter. */
  readonly hidesRuntimeFilters?: boolean;
  /** It prints each operator's own time, where the others include its inputs'. */
  readonly printsOwnTimes?: boolean;
}

export interface Plan {
  readonly dialect: DialectName;
  readonly form: PlanForm;
  readonly root: PlanNode;
  /** Which of an engine's optimizers made the plan, where the text says. */
  readonly optimizer?: { readonly name: Optimizer; readonly line: number };
  /** The major versions that can have printed this text, where its wording gives them away. */
  readonly versions?: { readonly from?: number; readonly upTo?: number };
  /** The query's whole time as the engine reports it, with its planning where that is printed. */
  readonly totalTimeMs?: number;
  /**
   * The session variables that a query profile lists: those that differ from their defaults. With `afterHints`, the
   * list was taken after the statement's own hints had set theirs.
   */
  readonly settings?: { readonly values: Readonly<Record<string, string>>; readonly afterHints: boolean };
  /** What a profile leaves out of a tree that is whole, and how to get it, as a sentence. */
  readonly omits?: string;
  /** Set where the text is cut short or, if `damaged`, has lost lines in its midst. The tree holds what is left. */
  readonly incomplete?: { readonly line: number; readonly reason: string; readonly damaged?: boolean };
  readonly phases?: readonly Phase[];
  /** The memory with which the whole query would not have spilled, where the engine says so. */
  readonly wantedBytes?: number;
  /** The engine's own advice on the query. */
  readonly advice?: Plan['notes'];
  /** Lines of the plan that belong to no operator: footers, timings, advice. */
  readonly notes: readonly { readonly line: number; readonly text: string }[];
}

/** `planner` is Cloudberry's other optimizer, and `legacy` the planner that Doris had before Nereids. */
export const OPTIMIZERS = ['gporca', 'planner', 'legacy'] as const;
export type Optimizer = (typeof OPTIMIZERS)[number];

/** Time that a query spent on something other than its operators' work. JIT's is within theirs too. */
export interface Phase {
  readonly kind: 'planning' | 'lock-wait' | 'jit' | 'triggers';
  readonly ms: number;
  readonly line: number;
}

export type PlanNode =
  ScanNode | JoinNode | ExchangeNode | AggregateNode | SetOperationNode | CteNode | CteScanNode | NamedNode | PlainNode;

export interface NodeBase {
  /** The operator's name as printed, without its table, ids or numbers: `Hash Left Join`. */
  readonly operator: string;
  /** Where the operator stands in the user's file, from 1. */
  readonly line: number;
  /** The operator's own line and the detail lines below it, unparsed: `factsOf` reads them on demand. */
  readonly head: string;
  readonly details: readonly string[];
  /** Inputs in order (a join's outer or probe side first), mixed with any `cte` and `subplan` nodes. */
  readonly children: readonly PlanNode[];
}

export const SCAN_METHODS = [
  'seq',
  'index',
  'index-only',
  'bitmap',
  'tid',
  'meta',
  'binlog',
  'cache-stats',
  'other',
] as const;
export type ScanMethod = (typeof SCAN_METHODS)[number];

/** Reads a table. A bitmap heap scan with its index children is one scan. */
export interface ScanNode extends NodeBase {
  readonly kind: 'scan';
  /** Unqualified and unquoted. Absent only where the plan does not print it. */
  readonly table?: string;
  /** As printed, with any `_1` that EXPLAIN added; absent where none is printed. */
  readonly alias?: string;
  readonly method: ScanMethod;
  readonly indexes: readonly string[];
  readonly parallel?: boolean;
  /** The rollup or synchronous materialized view read in place of the base table. */
  readonly rollup?: string;
  /** The table is a materialized view that the optimizer substituted for part of the query. */
  readonly rewritten?: boolean;
}

export const JOIN_METHODS = ['hash', 'merge', 'nested-loop'] as const;
export type JoinMethod = (typeof JOIN_METHODS)[number];
export type JoinType = 'inner' | 'cross' | 'left' | 'right' | 'full' | 'semi' | 'anti' | 'right-semi' | 'right-anti';

/** How a join's inputs reach it. `shuffle-reused`: a side was already shuffled on the key. */
export const DISTRIBUTIONS = [
  'broadcast',
  'shuffle',
  'shuffle-reused',
  'bucket-shuffle',
  'colocate',
  'gather',
] as const;
export type Distribution = (typeof DISTRIBUTIONS)[number];

export interface JoinNode extends NodeBase {
  readonly kind: 'join';
  readonly method: JoinMethod;
  readonly type: JoinType;
  /**
   * For engines that decide movement by join: every distribution that the text leaves possible, so one where the
   * plan names it and all where it hides exchanges. Absent for engines that only print exchanges.
   */
  readonly distributions?: readonly Distribution[];
}

/** `local` stays inside a shard or process; `workers` collects PostgreSQL's parallel workers. */
export const MOVEMENTS = ['broadcast', 'shuffle', 'gather', 'local', 'workers', 'unknown'] as const;
export type Movement = (typeof MOVEMENTS)[number];

export interface ExchangeNode extends NodeBase {
  readonly kind: 'exchange';
  readonly movement: Movement;
}

export type AggregateMethod = 'hashed' | 'sorted' | 'mixed';

export interface AggregateNode extends NodeBase {
  readonly kind: 'aggregate';
  /** `whole` does all the work in one stage; `partial` feeds a later stage; `final` merges earlier ones. */
  readonly stage: 'whole' | 'partial' | 'final';
  /** How it finds its groups. Absent where it has just one, or the engine has no choice. */
  readonly method?: AggregateMethod;
}

/** Append, UNION, INTERSECT, EXCEPT, and the synthetic root over several plans of one statement. */
export interface SetOperationNode extends NodeBase {
  readonly kind: 'set-operation';
}

/** Computes a shared CTE, once. It hangs under its parent without being one of its inputs. */
export interface CteNode extends NodeBase {
  readonly kind: 'cte';
  /** The CTE's name, or its number where the plan prints no names. */
  readonly cte: string;
}

/** Reads what the `cte` node with the same `cte` computed. */
export interface CteScanNode extends NodeBase {
  readonly kind: 'cte-scan';
  readonly cte: string;
  readonly alias?: string;
}

/** `source` makes rows without a table (function, values); `subquery` scans its child; `modify` writes a table. */
export interface NamedNode extends NodeBase {
  readonly kind: 'source' | 'subquery' | 'modify';
  readonly table?: string;
  readonly alias?: string;
}

/**
 * `subplan` (InitPlan, SubPlan) hangs under its parent without being one of its inputs. `pass` is a known operator
 * that decides nothing (Hash, Project, a bitmap's index child); `unknown` is one that no operator table lists.
 */
export interface PlainNode extends NodeBase {
  readonly kind: 'subplan' | 'sort' | 'limit' | 'window' | 'filter' | 'memoize' | 'pass' | 'unknown';
}
