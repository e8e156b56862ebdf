// The settings that `tune` may try. Each changes only how a query is planned, never what it returns.
import type { DialectName, Plan } from '../plan/types.js';

/** Settings that are tried together. */
export type SettingSet = Readonly<Record<string, string>>;

/** An engine's own moves. Those on scans and joins follow from what its hints can ask for. */
export interface Tuning {
  /** The likeliest to pay first. */
  readonly switches: readonly SettingSet[];
  /** These make the optimizer try fewer join orders, or other ones. They take turns, and defeat hints on joins. */
  readonly searchLimits: readonly SettingSet[];
  /** A penalised cost starts a compiler that the plan does not need. `note` shows that, and `off` stops it. */
  readonly jit?: { readonly note: RegExp; readonly off: SettingSet };
  /** In force while a statement is timed, so that no cache of results answers for it. */
  readonly whileTiming?: SettingSet;
}

function off(...names: string[]): SettingSet {
  return Object.fromEntries(names.map((name) => [`enable_${name}`, 'off']));
}

const NO_JIT: SettingSet = { jit: 'off' };

const PLANNER_SWITCHES: readonly SettingSet[] = [
  off('nestloop'),
  off('indexscan'),
  off('hashjoin', 'mergejoin'),
  NO_JIT,
  off('seqscan'),
  off('hashagg'),
  { random_page_cost: '1.1' },
  off('mergejoin'),
  off('hashjoin'),
  off('bitmapscan'),
  { max_parallel_workers_per_gather: '0' },
  off('sort'),
  off('memoize'),
  off('material'),
  off('nestloop', 'mergejoin'),
  off('nestloop', 'hashjoin'),
  off('nestloop', 'indexscan'),
  off('nestloop', 'seqscan'),
  off('indexscan', 'seqscan'),
  off('hashjoin', 'mergejoin', 'seqscan'),
  off('hashjoin', 'mergejoin', 'indexscan'),
  off('indexscan', 'bitmapscan'),
  off('indexonlyscan'),
  off('incremental_sort'),
  { enable_partitionwise_join: 'on', enable_partitionwise_aggregate: 'on' },
  { parallel_setup_cost: '0', parallel_tuple_cost: '0' },
  { parallel_setup_cost: '0', parallel_tuple_cost: '0', min_parallel_table_scan_size: '0' },
];

const GEQO_SEEDS = ['0.1', '0.2', '0.3', '0.4', '0.5', '0.6', '0.7', '0.8', '0.9'];

/** A smaller pool plans sooner and finds less, and each seed leads it to another order. */
const GEQO_POOLS: readonly SettingSet[] = [{ geqo_pool_size: '5' }, { geqo_effort: '1' }, { geqo_pool_size: '3' }];

function geqo(geqo_seed: string): SettingSet[] {
  return GEQO_POOLS.map((pool) => ({ geqo_threshold: '4', ...pool, geqo_seed }));
}

const PLANNER_LIMITS: readonly SettingSet[] = [
  ...geqo('0'),
  { join_collapse_limit: '12', from_collapse_limit: '12' },
  { join_collapse_limit: '1' },
  { join_collapse_limit: '20', from_collapse_limit: '20' },
  { join_collapse_limit: '4', from_collapse_limit: '4' },
  { join_collapse_limit: '1', from_collapse_limit: '1' },
  ...GEQO_SEEDS.flatMap(geqo),
];

const ORCA_ORDERS: readonly SettingSet[] = ['greedy', 'query', 'exhaustive', 'exhaustive2'].map((order) => ({
  optimizer_join_order: order,
}));

const POSTGRES_TUNING: Tuning = {
  switches: PLANNER_SWITCHES,
  searchLimits: PLANNER_LIMITS,
  jit: { note: /^\s*JIT:/, off: NO_JIT },
};

const CLOUDBERRY_PLANNER_TUNING: Tuning = {
  ...POSTGRES_TUNING,
  switches: [{ optimizer: 'on' }, ...PLANNER_SWITCHES],
};

const GPORCA_TUNING: Tuning = {
  switches: [
    { optimizer: 'off' },
    { optimizer_enable_nljoin: 'off' },
    { optimizer_enable_motion_broadcast: 'off' },
    { optimizer_enable_indexjoin: 'off' },
    { optimizer_enable_indexscan: 'off', optimizer_enable_bitmapscan: 'off' },
    { optimizer_force_multistage_agg: 'on' },
    { optimizer_enable_hashagg: 'off' },
  ],
  searchLimits: ORCA_ORDERS,
};

const HOLOGRES_TUNING: Tuning = {
  switches: [{ optimizer_force_multistage_agg: 'on' }, { hg_experimental_enable_cross_join_rewrite: 'off' }],
  searchLimits: ORCA_ORDERS,
};

const DORIS_TUNING: Tuning = {
  switches: [
    { broadcast_row_count_limit: '0' },
    { enable_bucket_shuffle_join: 'false' },
    { disable_colocate_plan: 'true' },
    { runtime_filter_mode: 'OFF' },
  ],
  searchLimits: [{ disable_join_reorder: 'true' }],
  whileTiming: { enable_sql_cache: 'false' },
};

const STARROCKS_TUNING: Tuning = {
  switches: [
    { broadcast_row_limit: '0' },
    { new_planner_agg_stage: '1' },
    { new_planner_agg_stage: '2' },
    { disable_colocate_join: 'true' },
    { cbo_cte_reuse: 'false' },
    { cbo_cte_reuse_rate: '0' },
  ],
  searchLimits: [{ disable_join_reorder: 'true' }],
};

const TUNINGS: Readonly<Record<DialectName, (plan: Plan) => Tuning>> = {
  postgres: () => POSTGRES_TUNING,
  cloudberry: ({ optimizer }) => (optimizer?.name === 'planner' ? CLOUDBERRY_PLANNER_TUNING : GPORCA_TUNING),
  hologres: () => HOLOGRES_TUNING,
  doris: () => DORIS_TUNING,
  starrocks: () => STARROCKS_TUNING,
};

export function compiles({ notes }: Plan, { jit }: Tuning): boolean {
  return notes.some(({ text }) => jit?.note.test(text));
}

/** For the optimizer that made this plan. It stands apart from `Dialect`, so that only `tune` loads it. */
export function tuningOf(plan: Plan): Tuning {
  return TUNINGS[plan.dialect](plan);
}
