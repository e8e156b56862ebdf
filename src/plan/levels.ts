import type { PlanNode } from './types.js';

/** Set-returning functions and row locks, which like LIMIT keep a subquery from being pulled up. */
const FENCING_OPERATORS: ReadonlySet<string> = new Set(['ProjectSet', 'LockRows']);

/** No join below such an operator is planned with one above it: it is the top of a query, a subquery or a view. */
export function endsQueryLevel({ kind, operator }: PlanNode): boolean {
  return kind === 'subquery' || kind === 'limit' || kind === 'window' || FENCING_OPERATORS.has(operator);
}

/** An aggregate ends one too, unless it is the planner's way to make a semi join. */
export function mayEndQueryLevel(node: PlanNode): boolean {
  return endsQueryLevel(node) || (node.kind === 'aggregate' && node.stage !== 'partial');
}
