import type { PlanNode } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';

const RESIZING: ReadonlySet<PlanNode['kind']> = new Set(['aggregate', 'limit', 'filter', 'unknown']);
const RESIZING_OPERATORS = /ProjectSet|Split|Repeat/;

export function isBroadcast(node: PlanNode): boolean {
  return node.kind === 'exchange' && node.movement === 'broadcast';
}

/** Whether an operator's rows may be other than its input's. */
export function resizes(node: PlanNode, view: PlanView): boolean {
  if (RESIZING.has(node.kind) || RESIZING_OPERATORS.test(node.operator)) return true;
  return node.kind !== 'exchange' && view.conditions(node).filters.length > 0;
}
