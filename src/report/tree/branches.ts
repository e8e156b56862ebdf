import type { DrawnOperator } from './operators.js';

/** Deeper operators are indented no further, and say their level. */
export const DEEPEST_INDENT = 30;

/** For each level of an operator's indentation, from the left: whether that branch goes on below its row. */
export function branchesOf(operator: DrawnOperator): boolean[] {
  const branches: boolean[] = [];
  for (let at = operator; at.parent; at = at.parent) {
    if (at.depth <= DEEPEST_INDENT) branches[at.depth - 1] = at.parent.children.at(-1) !== at;
  }
  return branches;
}

export function deepestOf(operators: readonly DrawnOperator[]): number {
  return operators.reduce((most, { depth }) => Math.max(most, depth), 0);
}
