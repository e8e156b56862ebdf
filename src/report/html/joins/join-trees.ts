// A plan reduced to its tables and joins, in the order in which the tables come together.
import { type DrawnOperator, inputsOf, isUnmatched, type PlanPair } from '../../tree/operators.js';

/** Further trees are left out of a picture that has this many tables. */
const MOST_TABLES = 100;

export interface JoinShape {
  /** A join, or what it reads: a table, a CTE, a set operation. */
  readonly operator: DrawnOperator;
  /** The larger first, whichever side it is on, so that swapping the sides moves no table. None for a leaf. */
  readonly inputs: readonly JoinShape[];
  /** It is the build or inner side of the join above. */
  readonly isInner: boolean;
  readonly leaves: number;
  /** The longest chain of joins in it. */
  readonly height: number;
  /** The other plan lacks one of its joins. */
  readonly differs: boolean;
}

/** For each plan, its runs of joins: those that differ, or all where none does. */
export function joinTreesOf(trees: PlanPair): JoinShape[][] {
  const positions = new Map<DrawnOperator | undefined, number>();
  const forests = trees.map(({ rows }) => {
    const roots = rows.filter(isTopJoin).map((join) => joinTreeOf(join, false, positions));
    for (const leaf of roots.flatMap(leavesOf)) positions.set(leaf.operator, positions.size);
    return roots;
  });
  const anyDiffers = forests.flat().some(({ differs }) => differs);
  return forests.map((roots) => firstFew(anyDiffers ? roots.filter(({ differs }) => differs) : roots));
}

export function leavesOf(tree: JoinShape): JoinShape[] {
  return tree.inputs.length === 0 ? [tree] : tree.inputs.flatMap(leavesOf);
}

function isTopJoin(operator: DrawnOperator): boolean {
  if (operator.kind !== 'join') return false;
  let above = operator.parent;
  while (above && passesOn(above) && above.kind !== 'cte' && above.kind !== 'subplan') above = above.parent;
  return above?.kind !== 'join';
}

/** A sort, an exchange or another operator that only stands between a join and its input. */
function passesOn(operator: DrawnOperator): boolean {
  return operator.kind !== 'join' && operator.relation === undefined && inputsOf(operator).length === 1;
}

/** Inputs of about one size keep the `positions` that their tables have in the other picture. */
function joinTreeOf(
  top: DrawnOperator,
  isInner: boolean,
  positions: ReadonlyMap<DrawnOperator | undefined, number>,
): JoinShape {
  let operator = top;
  while (passesOn(operator)) operator = inputsOf(operator)[0] as DrawnOperator;
  const inputs =
    operator.kind === 'join' ? inputsOf(operator).map((input, side) => joinTreeOf(input, side > 0, positions)) : [];
  const position = (tree: JoinShape): number => positions.get(leavesOf(tree)[0]?.operator.other) ?? Number.NaN;
  inputs.sort((one, other) => {
    const excess = other.leaves - one.leaves;
    return (Math.abs(excess) <= 1 && position(one) - position(other)) || excess;
  });
  return {
    operator,
    inputs,
    isInner,
    leaves: inputs.reduce((sum, { leaves }) => sum + leaves, 0) || 1,
    height: Math.max(0, ...inputs.map(({ height }) => height + 1)),
    differs: (inputs.length > 0 && isUnmatched(operator.status)) || inputs.some(({ differs }) => differs),
  };
}

function firstFew(roots: readonly JoinShape[]): JoinShape[] {
  let tables = 0;
  return roots.filter(({ leaves }) => {
    tables += leaves;
    return tables - leaves < MOST_TABLES;
  });
}
