// A query profile has the whole tree, but may lack the names, types and times of some operators.
import { groupBy, sole } from '../collections.js';
import type { Plan, PlanNode } from '../plan/types.js';
import { isNamelessScan, nodesOf } from '../plan/walk.js';
import type { Warning } from '../results.js';
import { isInsertTarget } from '../sql/structure.js';
import type { Statement } from '../sql/types.js';
import type { ExplainOutput } from './captures.js';

/** Where just one of the statement's tables has no scan, and just one scan has no table, they are each other's. */
export function withScanNamed(plan: Plan, statement: Statement | undefined): Plan {
  if (!plan.omits || !statement) return plan;
  const nodes = nodesOf(plan.root);
  const scanned = groupBy(nodes, (node) => node.kind === 'scan' && node.table?.toLowerCase());
  const read = statement.relations.filter((relation) => relation.source === 'table' && !isInsertTarget(relation));
  const unscanned = read.filter(({ table }) => !scanned.get(table?.toLowerCase())?.pop());
  const [nameless, table] = [sole(nodes.filter(isNamelessScan)), sole(unscanned)?.table];
  if (!nameless || table === undefined) return plan;
  const named = (node: PlanNode): PlanNode =>
    node === nameless ? { ...nameless, table } : { ...node, children: node.children.map(named) };
  return { ...plan, root: named(plan.root) };
}

export function omissionWarnings({ input, plan }: ExplainOutput): Warning[] {
  return plan?.omits ? [{ code: 'profile-partial', message: plan.omits, input }] : [];
}
