import { ignored, invalid } from '../hint.js';
import { nearest, respelled } from '../spelling.js';
import { eachHint, type Rule } from './rule.js';

/** The rewrites that Doris decides by cost (Rewriter.java). A rule hint reaches no others. */
const COST_BASED_RULES: readonly string[] = [
  'infer_set_operator_distinct',
  'push_down_agg_through_join',
  'push_down_agg_through_join_one_side',
  'push_down_agg_with_distinct_through_join_one_side',
  'push_down_distinct_through_join',
];

/** A newer release may have more of them. */
export const knownRules: Rule = eachHint((hint) => {
  if (hint.demand?.kind !== 'rule') return undefined;
  const { rules } = hint.demand;
  if (rules.length === 0) return ignored('wrong-arguments', `${hint.keyword} names no rule`);
  const name = rules.find((rule) => !COST_BASED_RULES.includes(rule));
  if (name === undefined) return undefined;
  const meant = nearest(name, COST_BASED_RULES);
  return ignored(
    'unknown-name',
    `hintcheck knows no cost-based rule called ${name}, and Doris leaves such a name unused`,
    {
      force: 'possible',
      fix: meant === undefined ? undefined : respelled(hint, name, meant),
      next: `name one of ${COST_BASED_RULES.join(', ')}`,
    },
  );
});

/** Since July 2025, LEADING looks only at how a word starts to tell a method from a name (LeadingHint.java). */
export const noNameLikeMethod: Rule = eachHint(({ demand }) => {
  const name = demand?.kind === 'join-order' && demand.relations.find((one) => /^(?:broadcast|shuffle)/.test(one));
  if (!name) return undefined;
  return invalid('wrong-arguments', `LEADING takes ${name} for a method, because of how it starts`, {
    next: `give ${name} an alias that starts otherwise`,
  });
});
