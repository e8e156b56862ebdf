import type { SettingMark } from '../hints/settings.js';
import type { Distribution, PlanForm, PlanNode } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';

// What Doris and StarRocks have in common.

export const CHECKLIST: readonly string[] = [
  'the mysql client runs with --comments: without it, it strips /*+ … */ before sending',
  'the driver or proxy does not strip comments',
  'the "after" file holds the plan of the hinted statement',
];

export const DETAILED_FORMS: readonly PlanForm[] = ['fragments'];

export function distributesBy(distribution: Distribution): Pick<SettingMark, 'offends' | 'appliesTo'> {
  const may = (node: PlanNode): boolean =>
    node.kind === 'join' && node.method === 'hash' && (node.distributions?.includes(distribution) ?? false);
  return {
    offends: may,
    appliesTo: ({ skeleton }: PlanView) =>
      !skeleton.joins.some(({ node }) => may(node) && node.distributions?.length !== 1),
  };
}

export const NO_REWRITE: Pick<SettingMark, 'rulesOut' | 'offends' | 'appliesTo'> = {
  rulesOut: 'a materialized-view rewrite',
  offends: (node) => node.kind === 'scan' && node.rewritten === true,
  appliesTo: ({ plan }) => DETAILED_FORMS.includes(plan.form),
};
