import type { MovementWish } from '../../hints/demands.js';
import type { Join } from '../../plan/skeleton.js';
import { DISTRIBUTION_WORDS } from '../../plan/wording.js';
import { listed } from '../../words.js';
import { namesUnder } from '../joins.js';
import { fails, holds, likely, type Outcome, type Scene, unknown } from '../outcome.js';

/** The extra key that StarRocks and Doris add to spread a hot value. */
const SALT = /\brand_col\b|\br1\$c\$\d/;

/** Whether a join's inputs reach it as a hint wishes. */
export function meetsWish(wish: MovementWish, join: Join, scene: Scene): Outcome {
  const { node, inputs } = join;
  const subject = `the join with ${namesUnder(inputs[1], scene)}`;
  if (node.method === 'nested-loop' && (wish.hashOnly || !wish.accepts.includes('broadcast'))) {
    const message = `${subject} has no equality, so it is a nested loop, which takes no ${wish.word}`;
    return fails('no-equality', message, { shows: 'nested loop', nodes: [node] });
  }
  const possible = node.distributions ?? [];
  const shows = listed(
    possible.map((distribution) => DISTRIBUTION_WORDS[distribution]),
    'or',
  );
  const accepted = possible.filter((distribution) => wish.accepts.includes(distribution));
  if (possible.length > 0 && accepted.length === possible.length) {
    if (!wish.salted || scene.view.conditions(node).keys.some((key) => SALT.test(key)))
      return holds(wish.salted ? `salted ${shows}` : shows, [node]);
    return fails('rewrite-not-applied', `${subject} is a ${shows}, but its key is not salted`, {
      shows,
      nodes: [node],
    });
  }
  if (
    possible.length === 0 ||
    accepted.length > 0 ||
    possible.some((distribution) => wish.arguable?.includes(distribution))
  ) {
    return unknown(
      'not-in-this-form',
      `the plan does not show whether ${subject} is a ${wish.word} join; a plain or VERBOSE EXPLAIN does`,
      [node],
    );
  }
  const failure = fails('other-movement', `${subject} is a ${shows}${wish.whyNot ? `: ${wish.whyNot}` : ''}`, {
    shows,
    nodes: [node],
  });
  return wish.whyNot ? likely(failure) : failure;
}
