// The planner's settings that go with a pinned plan.
import { sole, unique } from '../collections.js';
import type { Assignment } from '../hints/demands.js';
import { DEFAULT_COLLAPSE_LIMIT } from '../levels/join-searches.js';
import type { Decision } from '../plan/decisions.js';
import type { PlanView } from '../plan/view.js';
import { nodesOf } from '../plan/walk.js';
import { isAtLeast, type JoinSize, type PinSettings, type Variant } from './dialect.js';
import { joinSettingsFor } from './pg-hint-plan.js';

/** The default of `parallel_setup_cost`: no cheaper plan gains from workers. */
const COST_OF_WORKERS = 1000;

const NO_SELF_JOIN_REMOVAL: Assignment = { name: 'enable_self_join_elimination', value: 'off' };
const MORE_SELF_JOINS_REMOVED =
  'with the higher collapse limits the planner may remove other self-joins than in this plan, and the join order is then lost';

const HASHED_EXISTS =
  'an EXISTS is hashed only while its rows fit in memory; run for each row instead, it may lose its join order and join methods, and its scan hints may slow it';

/** For each choice, the switches of the other ones. */
const RIVALS: Readonly<Record<string, readonly string[]>> = {
  hash: ['enable_nestloop', 'enable_mergejoin'],
  merge: ['enable_nestloop', 'enable_hashjoin'],
  'nested-loop': ['enable_hashjoin', 'enable_mergejoin', 'enable_memoize'],
  seq: ['enable_indexscan', 'enable_bitmapscan'],
  index: ['enable_seqscan', 'enable_bitmapscan', 'enable_indexonlyscan'],
  'index-only': ['enable_seqscan', 'enable_bitmapscan'],
  bitmap: ['enable_seqscan', 'enable_indexscan'],
  hashed: ['enable_sort'],
  sorted: ['enable_hashagg'],
};

export function rivalSwitches(decision: Decision): string[] {
  const isMethod = decision.kind === 'join-method' || decision.kind === 'aggregation-method';
  const scans = decision.kind === 'scan' ? decision.choices.map(({ method }) => method) : [];
  return (isMethod ? decision.choices : scans).flatMap((method) => RIVALS[method] ?? []);
}

export function settingsToPin(view: PlanView, { written, planned }: JoinSize, variant: Variant): PinSettings {
  const limits = joinSettingsFor(written);
  // Self-joins are removed within each join search, so wider searches remove more, and the hints lose their names.
  const tables = view.skeleton.leaves.flatMap(({ scans }) => sole(scans)?.table ?? []);
  const mayLoseSelfJoin =
    written > DEFAULT_COLLAPSE_LIMIT && isAtLeast(variant, 18) === true && unique(tables).length < tables.length;
  const keepsSelfJoins = mayLoseSelfJoin && written === planned;
  return {
    assignments: [...limits, ...(keepsSelfJoins ? [NO_SELF_JOIN_REMOVAL] : []), ...stayingSerial(view)],
    caveats: [
      ...(mayLoseSelfJoin && !keepsSelfJoins ? [MORE_SELF_JOINS_REMOVED] : []),
      ...(hasHashedExists(view) ? [HASHED_EXISTS] : []),
      ...(limits.some(({ name }) => name === 'geqo') ? [slowPlanning(written)] : []),
    ],
  };
}

/** Such an EXISTS is planned twice, so the plan skips the number of the subplan that runs it for each row. */
function hasHashedExists({ plan: { root } }: PlanView): boolean {
  const nodes = nodesOf(root);
  const printed = new Set(nodes.flatMap(({ kind, head }) => (kind === 'subplan' && /\d+/.exec(head)?.[0]) || []));
  const hashed = nodes.flatMap(({ details }) => details.flatMap((line) => [...line.matchAll(/hashed SubPlan (\d+)/g)]));
  return hashed.some(([, number]) => Number(number) > 1 && !printed.has(String(Number(number) - 1)));
}

function slowPlanning(relations: number): string {
  return `join hints need GEQO off, and a full search of ${relations} relations can take long: check the planning time`;
}

/** No scan hint keeps workers away, and one on a partition or on a branch of a UNION ALL can even bring them in. */
function stayingSerial({ plan: { root }, skeleton, facts }: PlanView): Assignment[] {
  const nodes = nodesOf(root);
  const isSerial = !nodes.some(({ kind }) => kind === 'exchange');
  const mayGetWorkers =
    nodes.some(({ kind }) => kind === 'set-operation') ||
    skeleton.leaves.some(({ partitioned }) => partitioned) ||
    (facts(root).cost ?? 0) > COST_OF_WORKERS;
  return isSerial && mayGetWorkers ? [{ name: 'max_parallel_workers_per_gather', value: '0' }] : [];
}
