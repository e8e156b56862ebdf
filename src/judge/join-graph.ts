// Which joins PostgreSQL's planner could make besides those of its plan, as far as the plan's conditions show.

import { concat, memoize } from '../collections.js';
import type { BoundPlan } from '../load/bound-plan.js';
import { printedName } from '../plan/names.js';
import { partsOf } from '../plan/parts.js';
import { contains, type Join, overlaps, type Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import { equivalenceClasses, predicatesOf } from '../sql/conditions.js';
import { POSTGRES_SYNTAX, tokenize } from '../sql/lexer.js';

/** The search tries every order, so it stops at hints with this many names. */
const MOST_OPERANDS = 7;

interface JoinGraph {
  /** Each holds the relations whose columns are equal to each other. */
  readonly equalities: readonly (readonly Part[])[];
  /** The relations that the conditions of a join mention, those that it hands to its inner side included. */
  mentionedBy(join: Join): readonly Part[];
}

const GRAPHS = new WeakMap<BoundPlan, JoinGraph>();

/**
 * An order in which the operands can be joined one by one, as indexes into them: an equality links each to those
 * ahead of it, since the planner weighs no other join, and no step changes the meaning of an outer or semi join.
 */
export function joinableOrder(operands: readonly Part[], view: BoundPlan): number[] | undefined {
  if (operands.length > MOST_OPERANDS) return undefined;
  const graph = GRAPHS.get(view) ?? joinGraphOf(view);
  GRAPHS.set(view, graph);
  const special = view.skeleton.joins.filter(
    (join) => join.node.type !== 'inner' && !operands.some((operand) => contains(operand, join)),
  );
  function extend(order: readonly number[]): readonly number[] | undefined {
    if (order.length === operands.length) return order;
    const joined = order.map((at) => operands[at] as Part);
    for (const [at, next] of operands.entries()) {
      if (order.includes(at)) continue;
      const isLinked = graph.equalities.some((equal) => touches([next], equal) && touches(joined, equal));
      const fits =
        order.length === 0 || (isLinked && special.every((join) => respects([...joined, next], join, graph)));
      const whole = fits ? extend([...order, at]) : undefined;
      if (whole) return whole;
    }
    return undefined;
  }
  return extend([])?.slice();
}

function touches(parts: readonly Part[], others: readonly Part[]): boolean {
  return parts.some((part) => others.some((other) => overlaps(part, other)));
}

/** A set that reaches into a side that is not preserved, and out of it, needs all of that side and the join's condition. */
function respects(set: readonly Part[], join: Join, graph: JoinGraph): boolean {
  const { node, inputs } = join;
  const dependent = node.type === 'full' ? inputs : [inputs[node.type.startsWith('right') ? 0 : 1]];
  return dependent.every((side) => {
    const inside = set.filter((part) => overlaps(part, side));
    if (inside.length === 0 || inside.length === set.length) return true;
    const isWhole = inside.reduce((leaves, { from, to }) => leaves + to - from, 0) >= side.to - side.from;
    return isWhole && graph.mentionedBy(join).every((part) => touches(set, [part]));
  });
}

export function joinGraphOf({ skeleton, conditions }: BoundPlan): JoinGraph {
  const parts = partsOf(skeleton);
  const nodesIn = (part: Part): PlanNode[] => [
    ...part.above,
    ...(part.kind === 'leaf' && part.scans.length > 0 ? part.scans : [part.node]),
  ];
  const byAlias = new Map(
    parts.flatMap((part) => nodesIn(part).map((node) => [printedName(node)?.toLowerCase(), part])),
  );
  // An Append of partitions goes by the alias that its scans have with a suffix.
  for (const leaf of skeleton.leaves)
    if (!byAlias.has(leaf.name.toLowerCase())) byAlias.set(leaf.name.toLowerCase(), leaf);

  const predicatesIn = memoize((part: Part) =>
    nodesIn(part).flatMap((node) => {
      const { keys, filters } = conditions(node);
      return [...keys, ...filters].flatMap((text) =>
        predicatesOf(tokenize(text, POSTGRES_SYNTAX)).map(({ columns, hasEquality }) => ({
          isEquality: hasEquality && !text.includes(' OR '),
          columns: columns.flatMap(({ qualifier, name }) => {
            const owner = qualifier === undefined ? part.kind === 'leaf' && part : byAlias.get(qualifier);
            return owner ? [{ owner, id: `${owner.from} ${owner.to} ${name}` }] : [];
          }),
        })),
      );
    }),
  );
  const links = parts.flatMap((part) =>
    predicatesIn(part).flatMap(({ isEquality, columns }) => (isEquality ? [columns] : [])),
  );
  const ownerOf = new Map(concat(links).map(({ id, owner }) => [id, owner]));
  const classes = new Set(equivalenceClasses(links.map((columns) => columns.map(({ id }) => id))).values());
  return {
    equalities: Array.from(classes, (ids) => Array.from(ids, (id) => ownerOf.get(id) as Part)),
    mentionedBy: memoize((join) => {
      const inner = join.node.method === 'nested-loop' ? parts.filter((part) => contains(join.inputs[1], part)) : [];
      return [join, ...inner].flatMap(predicatesIn).flatMap(({ columns }) => columns.map(({ owner }) => owner));
    }),
  };
}
