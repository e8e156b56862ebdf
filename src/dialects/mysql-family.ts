import type { SettingMark } from '../hints/settings.js';
import type { Distribution, PlanForm, PlanNode } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';
import type { Statement } from '../sql/types.js';

// What Doris and StarRocks have in common.

export const CHECKLIST: readonly string[] = [
  'the mysql client runs with --comments: without it, it strips /*+ … */ before sending',
  'the driver or proxy does not strip comments',
  'the "after" file holds the plan of the hinted statement',
];

const FIRST_FRAGMENT = /^(?:PLAN FRAGMENT 0|PipelineDistributedPlan)/;

export const DETAILED_FORMS: readonly PlanForm[] = ['fragments'];

export function distributesBy(distribution: Distribution): Pick<SettingMark, 'offends' | 'appliesTo' | 'doubt'> {
  const may = (node: PlanNode): boolean =>
    node.kind === 'join' && node.method === 'hash' && (node.distributions?.includes(distribution) ?? false);
  return {
    offends: may,
    doubt: isExcerpt,
    appliesTo: ({ skeleton }: PlanView) =>
      !skeleton.joins.some(({ node }) => may(node) && node.distributions?.length !== 1),
  };
}

export const NO_REWRITE: Pick<SettingMark, 'rulesOut' | 'offends' | 'appliesTo' | 'doubt'> = {
  rulesOut: 'a materialized-view rewrite',
  offends: (node) => node.kind === 'scan' && node.rewritten === true,
  appliesTo: ({ plan }) => DETAILED_FORMS.includes(plan.form),
  doubt: (view, statement) => isExcerpt(view) ?? readsOtherTable(view, statement),
};

/** People copy one tree out of a plan, and StarRocks prints no plan for some statements. */
export function isExcerpt({ plan }: PlanView): string | undefined {
  const isWhole = plan.form !== 'fragments' || plan.notes.some(({ text }) => FIRST_FRAGMENT.test(text));
  return isWhole
    ? undefined
    : 'the text has no PLAN FRAGMENT 0, so what the setting rules out may be in a part that is not shown';
}

/** A rewritten plan need not say that it is one. */
function readsOtherTable({ skeleton }: PlanView, statement: Statement | undefined): string | undefined {
  if (!statement) return 'only the statement shows whether the plan reads its own tables: pass --sql';
  const written = new Set(statement.relations.map(({ table }) => table?.toLowerCase()));
  const other = skeleton.leaves
    .flatMap(({ scans }) => scans)
    .find(({ table }) => table && !written.has(table.toLowerCase()));
  return other && `the plan reads ${other.table}, which the statement does not name and may be a materialized view`;
}
