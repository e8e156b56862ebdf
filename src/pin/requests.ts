import { groupBy, sole, unique } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import type { Demand, JoinOrderDemand, MovementWish } from '../hints/demands.js';
import type { BoundPlan } from '../load/bound-plan.js';
import { gatherOf } from '../plan/decide.js';
import { type Join, type Leaf, leavesUnder, type Part } from '../plan/skeleton.js';
import type { Block } from '../sql/types.js';
import { safeOrderOf } from './order.js';
import { type JoinRun, runsOf } from './runs.js';
import { isTooLargeToSearch } from './search-size.js';
import { ordersJoins } from './writing.js';

/** One decision of a plan, or several, as a demand. */
export interface PinRequest {
  readonly demand: Demand;
  readonly block?: Block;
  /** It forbids what optimizers seldom do unasked, so it is worth writing only against a plan that does it. */
  readonly onlyAgainst?: boolean;
}

/** Everything that might be asked for. Which of it the engine can say, and the plan bears out, is settled later. */
export function requestsFor(view: BoundPlan, dialect: Dialect): PinRequest[] {
  const runs = runsOf(view, dialect).filter((run) => !isTooLargeToSearch(run, view, dialect));
  return [
    ...runs.flatMap((run) => {
      const order = safeOrderOf(orderOf(run, dialect), run, view, dialect);
      return [...(order ? [{ demand: order, block: run.block }] : []), ...joinRequests(run, view)];
    }),
    ...bracketRequests(view, dialect),
    ...[...groupBy(view.skeleton.leaves, view.nameOf)].flatMap(([name, leaves]) => scanRequests(name, leaves, view)),
  ];
}

export function orderOf(
  { relations, steps }: JoinRun,
  dialect: Dialect,
  wishOf = (join: Join) => wishFor(join, dialect),
): JoinOrderDemand {
  const wished = steps.map(({ from, middle, to, join }) => ({ from, middle, to, wish: wishOf(join) }));
  return { kind: 'join-order', relations, steps: wished, fixesSides: true };
}

function wishFor({ node }: Join, { wishes }: Dialect): MovementWish | undefined {
  const possible = node.method === 'hash' ? (node.distributions ?? []) : [];
  return wishes.find(({ accepts }) => possible.length > 0 && possible.every((one) => accepts.includes(one)));
}

function joinRequests({ relations: names, parts, steps, block }: JoinRun, view: BoundPlan): PinRequest[] {
  const onJoins = steps.flatMap(({ from, to, join: { node, inputs } }): PinRequest[] => {
    const relations = names.slice(from, to);
    const memoized = inputs[1].above.some(({ kind }) => kind === 'memoize');
    const looksUp =
      node.method === 'nested-loop' &&
      inputs[1].kind === 'leaf' &&
      inputs[1].scans.some(({ indexes }) => indexes.length > 0);
    const demands: Demand[] = [{ kind: 'join-method', method: node.method, negated: false, relations }];
    if (memoized || looksUp) demands.push({ kind: 'memoize', negated: !memoized, relations });
    if (view.facts(node).runtimeFilter) demands.push({ kind: 'runtime-filter', relations });
    return demands.map((demand) => ({ demand, block }));
  });
  return [...onJoins, ...parts.flatMap((part, index) => movementRequests(part, names[index] ?? '', block))];
}

function movementRequests(part: Part, name: string, block: Block | undefined): PinRequest[] {
  const isBuildSide = part === part.parent?.inputs[1];
  return (['broadcast', 'gather'] as const).map((movement) => {
    const negated = !part.above.some((node) => node.kind === 'exchange' && node.movement === movement);
    const onlyAgainst = negated && !(movement === 'broadcast' && isBuildSide);
    return { demand: { kind: 'movement', movement, negated, relations: [name] }, block, onlyAgainst };
  });
}

/** For each join, every word from the strictest to the mere pinning of its sides. */
function bracketRequests(view: BoundPlan, dialect: Dialect): PinRequest[] {
  const { statement, skeleton } = view;
  const { wishes, language } = dialect;
  if (!language.readBracket) return [];
  if (statement) {
    const joins = statement.blocks.flatMap((block) => block.joins).filter(({ keyword }) => keyword.key === 'join');
    return joins.flatMap((join) =>
      [...wishes, undefined].map((wish) => ({
        demand: { kind: 'written-join', join, wish, pinsSides: true },
        block: join.block,
      })),
    );
  }
  if (ordersJoins(dialect)) return [];
  return skeleton.joins.map((join) => ({ demand: bracketOn(join.inputs[1], wishFor(join, dialect), view) }));
}

export function bracketOn(right: Part, wish: MovementWish | undefined, view: BoundPlan): Demand {
  return {
    kind: 'written-join',
    right: leavesUnder(view.skeleton, right).map((leaf) => view.nameOf(leaf)),
    wish,
    pinsSides: true,
  };
}

/** One hint speaks for all the relations of a name. */
function scanRequests(relation: string, leaves: readonly Leaf[], view: BoundPlan): PinRequest[] {
  const tables = leaves.filter(({ scans }) => scans.length > 0);
  if (tables.length === 0) return [];
  const method = sole(unique(tables.flatMap(({ scans }) => scans.map((scan) => scan.method))));
  const namesIndexes = !tables.some(({ partitioned }) => partitioned);
  const indexes = namesIndexes ? unique(tables.flatMap(({ scans }) => scans[0]?.indexes ?? [])) : [];
  const shared = tables.find(({ scans }) => scans.some((scan) => scan.parallel));
  const gather = shared && gatherOf(shared);
  const workers = (gather && view.facts(gather).workersPlanned) ?? 0;
  const parallel: PinRequest = {
    demand: { kind: 'parallel', relation, workers, hard: workers > 0 },
    onlyAgainst: workers === 0,
  };
  return method
    ? [{ demand: { kind: 'scan', relation, method, negated: false, indexes, regexp: false } }, parallel]
    : [parallel];
}
