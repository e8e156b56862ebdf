import type { MovementWish } from '../../hints/demands.js';
import type { Join } from '../../plan/skeleton.js';
import type { Distribution } from '../../plan/types.js';
import { DISTRIBUTION_WORDS, JOIN_WORDS } from '../../plan/wording.js';
import { listed } from '../../words.js';
import { namesUnder } from '../joins.js';
import { fails, holds, type JudgeContext, likely, type Outcome, unknown } from '../outcome.js';

/** The extra key that StarRocks and Doris add to spread a hot value. */
const SALT = /\brand_col\b|\br1\$c\$\d/;

/** Each distribution that the plan leaves possible. */
export function distributionShown({ node }: Join): string {
  const words = (node.distributions ?? []).map((distribution) => DISTRIBUTION_WORDS[distribution]);
  return listed(words, 'or') || JOIN_WORDS[node.method];
}

/** Whether a join's inputs reach it as a hint wishes. */
export function meetsWish(wish: MovementWish, join: Join, context: JudgeContext): Outcome {
  const { node, inputs } = join;
  const subject = `the join with ${namesUnder(inputs[1], context)}`;
  const [shows, nodes] = [distributionShown(join), [node]];
  if (node.method === 'nested-loop' && (wish.hashOnly || !wish.accepts.includes('broadcast'))) {
    const message = `${subject} has no equality, so it is a nested loop, which takes no ${wish.word}`;
    return fails('no-equality', message, { shows: JOIN_WORDS[node.method], nodes });
  }
  const possible = node.distributions ?? [];
  const optimizer = context.view.plan.optimizer?.name;
  const accepted = (optimizer && wish.acceptsOn?.[optimizer]) ?? wish.accepts;
  const isAccepted = (distribution: Distribution): boolean => accepted.includes(distribution);
  if (wish.salted && possible.some(isAccepted)) {
    // Only the hint salts a key, so the salt shows it even where the form hides the distribution.
    const { keys } = context.view.conditions(node);
    if (keys.some((key) => SALT.test(key))) return holds('salted shuffle', nodes);
    if (keys.length === 0) return unknown('not-in-this-form', `the plan does not show the keys of ${subject}`, nodes);
    return fails('rewrite-not-applied', `the key of ${subject} is not salted`, { shows: 'a plain key', nodes });
  }
  if (possible.length > 0 && possible.every(isAccepted)) return holds(shows, nodes);
  const mayBeMeant = (distribution: Distribution): boolean =>
    isAccepted(distribution) || (wish.arguable?.includes(distribution) ?? false);
  if (possible.length === 0 || possible.some(mayBeMeant)) {
    const message = `the plan does not show whether ${subject} is a ${wish.word} join; a plain or VERBOSE EXPLAIN does`;
    return unknown('not-in-this-form', message, nodes);
  }
  if (!wish.whyNot) return fails('other-movement', `${subject} is a ${shows}`, { shows, nodes });
  return likely(fails('other-movement', `${subject} is a ${shows}: ${wish.whyNot}`, { shows, nodes }));
}
