// Which joins PostgreSQL's planner could make besides those of its plan (join_is_legal in its joinrels.c).

import { contains, type Join, overlaps, type Part } from '../plan/skeleton.js';
import type { JoinMethod } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';
import { type JoinGraph, joinGraphOf } from './join-graph.js';

/** The search may try every order, so it stops at this many relations. */
export const MOST_OPERANDS = 8;

/**
 * An order in which the operands can be joined one by one, as indexes into them. The first `count` come first, and
 * their topmost join can have `method`.
 */
export function joinableOrder(
  operands: readonly Part[],
  view: PlanView,
  count = operands.length,
  method?: JoinMethod,
): number[] | undefined {
  const deadEnds = new Set<string>();
  function extend(order: number[]): number[] | undefined {
    if (order.length === operands.length) return order;
    const key = String(order.toSorted());
    if (deadEnds.has(key)) return undefined;
    const joined = order.map((at) => operands[at] as Part);
    const wanted = order.length === count - 1 ? method : undefined;
    for (const [at, next] of operands.slice(0, order.length < count ? count : undefined).entries()) {
      if (order.includes(at)) continue;
      if (order.length > 0 && !(canJoin(joined, [next], view, wanted) && hasLateralInputs([...joined, next], view)))
        continue;
      const whole = extend([...order, at]);
      if (whole) return whole;
    }
    deadEnds.add(key);
    return undefined;
  }
  return extend([]);
}

/** The conditions inside a LATERAL subquery link it only to the relations that they mention. */
function hasLateralInputs(parts: readonly Part[], view: PlanView): boolean {
  return parts.flatMap(joinGraphOf(view).lateralInputsOf).every((input) => touches(parts, [input]));
}

/** A condition links the two sides, since the planner weighs no other join, and joining them keeps the query's meaning. */
export function canJoin(left: readonly Part[], right: readonly Part[], view: PlanView, method?: JoinMethod): boolean {
  const graph = joinGraphOf(view);
  const both = [...left, ...right];
  const needsKey = method === 'hash' || method === 'merge';
  const links = needsKey ? graph.equalities : [...graph.equalities, ...graph.otherLinks];
  const isLinked = (one: readonly Part[], other: (part: Part) => boolean): boolean =>
    links.some((link) => touches(one, link) && link.some(other));
  // A relation without any join condition is tried with every other.
  const isLoose = (side: readonly Part[]): boolean => !needsKey && !isLinked(side, (part) => !touches(side, [part]));
  if (!isLinked(left, (part) => touches(right, [part])) && !isLoose(left) && !isLoose(right)) return false;

  const isLateral = (side: readonly Part[], other: readonly Part[]): boolean =>
    touches(side.flatMap(graph.lateralInputsOf), other);
  if (needsKey && (isLateral(left, right) || isLateral(right, left))) return false;
  const outerJoins = view.skeleton.joins.filter(
    (join) => join.node.type !== 'inner' && !both.some((part) => contains(part, join)),
  );
  return outerJoins.every((join) => keepsMeaning(both, join, graph));
}

function touches(parts: readonly Part[], others: readonly Part[]): boolean {
  return parts.some((part) => others.some((other) => overlaps(part, other)));
}

/**
 * A set that reaches both into and out of the dependent side of an outer, semi or anti join needs all of that side,
 * and all that the join's condition mentions.
 *
 *     a LEFT JOIN b ON a.id = b.a_id JOIN c ON c.id = b.c_id OR b.id IS NULL    -- b and c cannot be joined first
 */
function keepsMeaning(set: readonly Part[], join: Join, graph: JoinGraph): boolean {
  const { node, inputs } = join;
  const dependent = node.type === 'full' ? inputs : [inputs[node.type.startsWith('right') ? 0 : 1]];
  return dependent.every((side) => {
    const inside = set.filter((part) => overlaps(part, side));
    if (inside.length === 0 || inside.length === set.length) return true;
    const isWhole = inside.reduce((leaves, { from, to }) => leaves + to - from, 0) >= side.to - side.from;
    return isWhole && graph.mentionedBy(join).every((part) => touches(set, [part]));
  });
}
