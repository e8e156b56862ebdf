import type { JoinType } from '../../plan/types.js';
import { sidesOf } from '../../sql/structure.js';
import type { Relation, WrittenJoin } from '../../sql/types.js';
import type { MovementWish } from '../demands.js';
import { dropHint } from '../edits.js';
import { ignored, invalid } from '../hint.js';
import { eachHint, type Rule } from './rule.js';

/** Joins that a bracket word cannot go with. `keyless` is an inner join without ON or USING. */
type Misfits = Readonly<Record<string, readonly (JoinType | 'keyless')[]>>;

function misfitOf(misfits: Misfits, join: WrittenJoin | undefined, wish: MovementWish | undefined): string | undefined {
  if (!join || !wish) return undefined;
  const type = join.type === 'inner' && !join.condition ? 'keyless' : join.type;
  if (!misfits[wish.salted ? 'skew' : wish.word]?.includes(type)) return undefined;
  return type === 'keyless' ? 'an inner join without ON' : `a ${type.replace('-', ' ')} join`;
}

export function rejectedOnJoins(misfits: Misfits): Rule {
  return eachHint((hint, { sql }) => {
    const misfit = hint.demand?.kind === 'written-join' && misfitOf(misfits, hint.demand.join, hint.demand.wish);
    const fix = dropHint(sql, hint);
    return misfit ? invalid('unsupported-join', `${misfit} rejects ${hint.keyword}`, { fix }) : undefined;
  });
}

/** A filter above the join can make it an inner join with keys, after which the hint works. */
export function droppedOnJoins(misfits: Misfits): Rule {
  return eachHint(({ demand, keyword, block }) => {
    const misfit = demand?.kind === 'written-join' && misfitOf(misfits, demand.join, demand.wish);
    if (!misfit || !block) return undefined;
    const isFinal =
      block.query.role === 'main' &&
      block.joins.at(-1) === demand.join &&
      block.conditions.length <= countOns(block.joins);
    const explains = ['other-movement', 'probe-side', 'no-equality', 'rewrite-not-applied'] as const;
    const action = demand.wish?.salted ? 'salt its key' : `${keyword.toLowerCase()} its right side`;
    const force = isFinal && !block.grouped ? 'certain' : 'risk';
    return ignored('unsupported-join', `${misfit} cannot ${action}`, { force, explains });
  });
}

function countOns(joins: readonly WrittenJoin[]): number {
  return joins.filter(({ condition }) => Array.isArray(condition)).length;
}

/** The column of a skew hint is looked up in the left side of its join, and nowhere else. */
export const skewColumnOnLeft: Rule = eachHint(({ demand }) => {
  const { join, skew } = demand?.kind === 'written-join' ? demand : {};
  if (!join || skew?.table === undefined) return undefined;
  const [left, right] = sidesOf(join);
  const has = (side: readonly Relation[]): boolean => side.some(({ name }) => name === skew.table);
  if (has(left) || !has(right)) return undefined;
  return invalid(
    'wrong-arguments',
    `the column of a skew hint must be the left side's, and ${skew.table} is on the right`,
    {
      next: "name the left side's join column, or write the skewed table first",
    },
  );
});
