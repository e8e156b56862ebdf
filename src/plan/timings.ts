import { groupBy, memoize, memoizeWeakly, sum } from '../collections.js';
import { contextsOf, elapsedMs } from './contexts.js';
import type { PlanNode } from './types.js';
import type { PlanView } from './view.js';
import { nodesOf } from './walk.js';

/** An operator's time in milliseconds, over all its loops. Undefined throughout where the plan measures none. */
export interface Timings {
  /** With its inputs. Where a plan prints own times, it adds up operators that run side by side. */
  totalMs(node: PlanNode): number | undefined;
  /** Without its inputs, subplans, the CTEs that it was the first to read, and JIT compilation. */
  ownMs(node: PlanNode): number | undefined;
}

/** How a condition names an InitPlan's result. */
const INIT_PLAN_RESULT = /\$\d+|InitPlan \w+/g;
/** A clock that has less than this share of an InitPlan's time to spare did not run it. */
const MOST_OF_IT = 0.9;
/** Some of the compiling is done before any operator starts. */
const MOST_OF_JIT = 0.8;

export const timingsOf: (view: PlanView) => Timings = memoizeWeakly(measure);

function measure(view: PlanView): Timings {
  const contextOf = contextsOf(view);
  const nodes = nodesOf(view.plan.root);
  const [totals, owns] = [new Map<PlanNode, number>(), new Map<PlanNode, number>()];
  const onDemand: { readonly plan: PlanNode; readonly parent: PlanNode }[] = [];
  for (const node of nodes.toReversed()) {
    const facts = view.facts(node);
    const printed = facts.timeMs === undefined ? undefined : elapsedMs(facts, contextOf(node));
    const waited: PlanNode[] = [];
    for (const child of node.children) {
      if (runsOnDemand(child, view)) onDemand.push({ plan: child, parent: node });
      else waited.push(child);
    }
    const below = sum(waited.map((child) => totals.get(child)));
    // An operator that prints no time passes on that of its inputs.
    const total = printed ?? sum([facts.ownTimeMs, below]);
    if (total === undefined) continue;
    totals.set(node, total);
    if (printed !== undefined || facts.ownTimeMs !== undefined) owns.set(node, Math.max(0, total - (below ?? 0)));
  }

  const own = (node: PlanNode): number => owns.get(node) ?? 0;
  const readersOf = readersIn(nodes);
  for (const { plan, parent } of onDemand) {
    let unpaid = totals.get(plan) ?? 0;
    for (const reader of readersOf(plan, parent).toSorted((one, other) => own(other) - own(one))) {
      if (unpaid === 0 || (plan.kind === 'subplan' && own(reader) < unpaid * MOST_OF_IT)) break;
      const paid = Math.min(unpaid, own(reader));
      if (paid > 0) owns.set(reader, own(reader) - paid);
      unpaid -= paid;
    }
  }

  // Expressions are compiled on the clock of the operator that first needs one.
  const jitMs = view.plan.phases?.find(({ kind }) => kind === 'jit')?.ms;
  const compiling = jitMs && nodes.findLast((node) => own(node) >= jitMs * MOST_OF_JIT);
  if (compiling) owns.set(compiling, Math.max(0, own(compiling) - jitMs));
  return { totalMs: (node) => totals.get(node), ownMs: (node) => owns.get(node) };
}

/** PostgreSQL runs a CTE or an InitPlan on the clock of whichever operator needs it first, not of its parent. */
function runsOnDemand(node: PlanNode, view: PlanView): boolean {
  if (view.traits.printsOwnTimes) return false;
  return node.operator === 'InitPlan' || (node.kind === 'cte' && view.facts(node).timeMs === undefined);
}

function readersIn(nodes: readonly PlanNode[]): (plan: PlanNode, parent: PlanNode) => readonly PlanNode[] {
  const namesIn = (texts: readonly string[]): string[] => texts.flatMap((text) => text.match(INIT_PLAN_RESULT) ?? []);
  const index = memoize((kind: PlanNode['kind']) => {
    const namesRead = (node: PlanNode): string[] =>
      kind === 'cte' ? (node.kind === 'cte-scan' ? [node.cte] : []) : namesIn(node.details);
    return groupBy(
      nodes.flatMap((node) => namesRead(node).map((name) => ({ name, node }))),
      ({ name }) => name,
    );
  });
  return (plan, parent) => {
    const names = plan.kind === 'cte' ? [plan.cte] : namesIn([plan.head]);
    const readers = names.flatMap((name) => index(plan.kind).get(name) ?? []).map(({ node }) => node);
    return plan.kind === 'cte' ? readers : [parent, ...readers];
  };
}
