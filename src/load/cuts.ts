import type { Plan, PlanNode } from '../plan/types.js';
import { nodesOf } from '../plan/walk.js';

/**
 * In some forms a UNION that lost all its branches reads like a UNION of constants. The other plan of the pair gives
 * it away, by having branches under every such operator.
 */
export function withCutsFound(plans: readonly Plan[]): Plan[] {
  return plans.map((plan) => {
    const last = lastNodeOf(plan.root);
    const other = plans.find((one) => one !== plan);
    if (plan.incomplete || !other || last.kind !== 'source') return plan;
    const alike = nodesOf(other.root).filter(({ operator }) => operator === last.operator);
    if (alike.length === 0 || alike.some(({ kind }) => kind !== 'set-operation')) return plan;
    const reason = `${last.operator} has no input, unlike the other plan's`;
    return { ...plan, incomplete: { line: last.line, reason } };
  });
}

function lastNodeOf(root: PlanNode): PlanNode {
  let node = root;
  while (node.children.length > 0) node = node.children.at(-1) as PlanNode;
  return node;
}
