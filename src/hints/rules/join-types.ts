import type { JoinType } from '../../plan/types.js';
import { sidesOf } from '../../sql/structure.js';
import type { WrittenJoin } from '../../sql/types.js';
import type { MovementWish } from '../demands.js';
import { dropHint } from '../edits.js';
import { ignored, invalid } from '../hint.js';
import { eachHint, type Rule } from './rule.js';

const SIDES = ['left', 'right'] as const;

/** Joins that a bracket word cannot go with. `keyless` is an inner join without ON or USING. */
type UnsupportedJoins = Readonly<Record<string, readonly (JoinType | 'keyless')[]>>;

function unsupportedType(
  unsupported: UnsupportedJoins,
  join: WrittenJoin | undefined,
  wish: MovementWish | undefined,
): string | undefined {
  if (!join || !wish) return undefined;
  const type = join.type === 'inner' && !join.condition ? 'keyless' : join.type;
  if (!unsupported[wish.salted ? 'skew' : wish.word]?.includes(type)) return undefined;
  return type === 'keyless' ? 'an inner join without ON' : `a ${type.replace('-', ' ')} join`;
}

export function rejectedOnJoins(unsupported: UnsupportedJoins): Rule {
  return eachHint((hint, { sql }) => {
    const type =
      hint.demand?.kind === 'written-join' && unsupportedType(unsupported, hint.demand.join, hint.demand.wish);
    const fix = dropHint(sql, hint);
    return type ? invalid('unsupported-join', `${type} rejects ${hint.keyword}`, { fix }) : undefined;
  });
}

/** A filter above the join can make it an inner join with keys, after which the hint works. */
export function droppedOnJoins(unsupported: UnsupportedJoins): Rule {
  return eachHint(({ demand, keyword, block }) => {
    const type = demand?.kind === 'written-join' && unsupportedType(unsupported, demand.join, demand.wish);
    if (!type || !block) return undefined;
    const isFinal =
      block.query.role === 'main' &&
      block.joins.at(-1) === demand.join &&
      block.conditions.length <= countOns(block.joins);
    const explains = ['other-movement', 'probe-side', 'no-equality', 'rewrite-not-applied'] as const;
    const action = demand.wish?.salted ? 'salt its key' : `${keyword.toLowerCase()} its right side`;
    const force = isFinal && !block.grouped ? 'certain' : 'risk';
    return ignored('unsupported-join', `${type} cannot ${action}`, { force, explains });
  });
}

function countOns(joins: readonly WrittenJoin[]): number {
  return joins.filter(({ condition }) => Array.isArray(condition)).length;
}

/** A skew hint's column must be the left side's or, in a right join, the right side's. */
export function skewColumnOnOuterSide(objection: typeof ignored): Rule {
  return eachHint(({ demand }) => {
    const { join, skew } = demand?.kind === 'written-join' ? demand : {};
    if (!join || skew?.table === undefined) return undefined;
    const side = sidesOf(join).findIndex((relations) => relations.some(({ name }) => name === skew.table));
    const wanted = join.type === 'right' ? 'right' : 'left';
    if (side < 0 || SIDES[side] === wanted) return undefined;
    const message = `the column of a skew hint must be the ${wanted} side's, and ${skew.table} is on the ${SIDES[side]}`;
    return objection('wrong-arguments', message, {
      next: `name the ${wanted} side's join column, or swap the two tables`,
    });
  });
}

/** Without an equality a join is a nested loop. A WHERE clause above it may still supply one. */
export const wishNeedsEquality: Rule = eachHint(({ demand, keyword }) => {
  const { join, wish } = demand?.kind === 'written-join' ? demand : {};
  if (!wish || !Array.isArray(join?.condition) || (!wish.hashOnly && wish.accepts.includes('broadcast')))
    return undefined;
  const hasEquality = join.block.conditions.some((tokens) => tokens.some(({ key }) => key === '=' || key === '<=>'));
  const message = `the join has no equality, so it is a nested loop, which takes no ${keyword.toLowerCase()}`;
  return hasEquality ? undefined : ignored('no-equality', message, { force: 'risk' });
});
