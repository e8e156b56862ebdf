import { type Demand, relationsNamedBy } from '../hints/demands.js';
import type { PlanNode } from '../plan/types.js';
import { inputsOf, nodesOf } from '../plan/walk.js';
import { type JudgeContext, type Outcome, unknown } from './outcome.js';

/** Outcomes that rest on what a node is, and not on what else the plan has or lacks. */
const LOCAL_CAUSES = new Set([
  'other-scan',
  'other-index',
  'other-method',
  'no-equality',
  'sides-swapped',
  'other-movement',
  'probe-side',
  'setting-not-reflected',
]);

const INPUTS: Readonly<Partial<Record<PlanNode['kind'], number>>> = { join: 2, exchange: 1 };

/** Keeps an outcome on a plan that is cut short only where the missing part cannot change it. */
export function despiteCut(outcome: Outcome, demand: Demand, { view: { plan }, statement }: JudgeContext): Outcome {
  if (!plan.incomplete) return outcome;
  const { line: at, reason, damaged } = plan.incomplete;
  if (damaged) return unknown('plan-incomplete', `the plan is damaged at line ${at}: ${reason}`);
  const isLocal = outcome.status === 'holds' ? namesOccurOnce(demand, statement) : LOCAL_CAUSES.has(outcome.cause.code);
  const lastLine = nodesOf(plan.root).reduce((last, { line }) => Math.max(last, line), 0);
  // The last operator may have lost details, partitions or siblings, and any join or exchange its inputs.
  const isWhole = (node: PlanNode): boolean =>
    nodesOf(node).every((one) => one.line < lastLine && inputsOf(one).length >= (INPUTS[one.kind] ?? 0));
  const partitionsLost =
    outcome.status === 'holds' && nodesOf(plan.root).some((node) => node.kind === 'set-operation' && !isWhole(node));
  if (isLocal && !partitionsLost && outcome.nodes.length > 0 && outcome.nodes.every(isWhole)) return outcome;
  return unknown('plan-incomplete', `the plan is cut short at line ${at}, and the answer may be in the missing part`);
}

/** A name that occurs twice, or comes from a view, may have another scan in the missing part. */
function namesOccurOnce(demand: Demand, statement: JudgeContext['statement']): boolean {
  const names = relationsNamedBy(demand);
  const tables = statement?.relations.map(({ table }) => table) ?? [];
  return (
    statement !== undefined &&
    new Set(tables).size === tables.length &&
    names.every((name) => statement.named.get(name)?.length === 1)
  );
}
