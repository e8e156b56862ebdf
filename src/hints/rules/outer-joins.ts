import { predicatesOf } from '../../sql/conditions.js';
import { sidesOf } from '../../sql/structure.js';
import type { Relation, WrittenJoin } from '../../sql/types.js';
import { listed } from '../../words.js';
import { ignored } from '../hint.js';
import { OTHER_TREE, onRelations } from './feasibility.js';
import type { Rule } from './rule.js';

export const respectsOuterJoins: Rule = onRelations(({ demand }, relations) => {
  const block = relations[0]?.block;
  if (demand?.kind !== 'join-order' || !block) return undefined;
  const joins = block.joins.filter(({ type }) => type !== 'inner' && type !== 'cross');
  const sets = joins.length === 0 ? [] : demand.steps.map(({ from, to }) => new Set(relations.slice(from, to)));
  for (const join of joins) {
    const [, dependent] = keptAndDependent(join);
    const inside = (set: ReadonlySet<Relation>): number => dependent.filter((relation) => set.has(relation)).length;
    // Inner joins come first, and what the first such set has, the later ones have too.
    const early = sets.find((set) => inside(set) > 0 && inside(set) < set.size);
    if (!early || !pullsOutOf(join, early)) continue;
    const names = listed([...early].map(({ name }) => name));
    const message = `joining ${names} first would change the meaning of the ${join.type.replace('-', ' ')} join`;
    return ignored('illegal-order', message, { force: 'risk', explains: [...OTHER_TREE, 'engine-unused'] });
  }
  return undefined;
});

/** The set has the join's dependent side and a stranger. Does it lack the relations that the condition needs? */
function pullsOutOf(join: WrittenJoin, set: ReadonlySet<Relation>): boolean {
  const [kept, dependent] = keptAndDependent(join);
  const strangers = [...set].filter((relation) => !dependent.includes(relation));
  const named = namedIn(join);
  const needed = kept.filter(({ name }) => named.has(name.toLowerCase()));
  const isInSet = (relation: Relation): boolean => set.has(relation);
  if (needed.length > 0 ? needed.every(isInSet) : kept.some(isInSet)) return false;
  // `(a LEFT b) LEFT c` may become `a LEFT (b LEFT c)` where the second condition needs no `a`.
  const regroups = (stranger: Relation): boolean =>
    join.block.joins.some(
      (later) =>
        later.type === 'left' &&
        sidesOf(later)[1].includes(stranger) &&
        !kept.some(({ name }) => namedIn(later).has(name.toLowerCase())),
    );
  return !strangers.every(regroups);
}

function namedIn({ condition }: WrittenJoin): Set<string | undefined> {
  const columns =
    condition && condition !== 'using' ? predicatesOf(condition).flatMap((predicate) => predicate.columns) : [];
  return new Set(columns.map(({ qualifier }) => qualifier));
}

/** Only a hash or merge join can have its preserved side inside, and both need an equality. */
export const swapNeedsEquality: Rule = onRelations(({ demand }, relations) => {
  if (demand?.kind !== 'join-order' || !demand.fixesSides) return undefined;
  const keyless = relations[0]?.block.joins.filter(isOuterWithoutEquality) ?? [];
  for (const { from, middle, to } of keyless.length === 0 ? [] : demand.steps) {
    const [outer, inner] = [new Set(relations.slice(from, middle)), new Set(relations.slice(middle, to))];
    const swapped = keyless.find((join) => {
      const [kept, dependent] = keptAndDependent(join);
      return dependent.every((one) => outer.has(one)) && kept.some((one) => inner.has(one));
    });
    if (!swapped) continue;
    const message = `the ${swapped.type} join has no equality, so its sides cannot be swapped`;
    return ignored('no-equality', message, { force: 'risk', explains: OTHER_TREE });
  }
  return undefined;
});

function isOuterWithoutEquality({ type, condition }: WrittenJoin): boolean {
  if ((type !== 'left' && type !== 'right') || !condition || condition === 'using') return false;
  return !predicatesOf(condition).some(({ hasEquality }) => hasEquality);
}

/** The side whose rows an outer, semi or anti join keeps, and the other one. */
function keptAndDependent(join: WrittenJoin): [kept: Relation[], dependent: Relation[]] {
  const [left, right] = sidesOf(join);
  return join.type.startsWith('right') ? [right, left] : [left, right];
}

/** From PostgreSQL 16 on, pg_hint_plan does not recognise an inner side that holds an outer join, and disables its join. */
export const noOuterJoinOnInnerSide: Rule = onRelations(({ demand }, relations) => {
  if (demand?.kind !== 'join-order' || !demand.fixesSides) return undefined;
  const outerJoins = relations[0]?.block.joins.filter(({ type }) => /^(?:left|right|full)$/.test(type)) ?? [];
  const holdsOne = (side: readonly Relation[]): boolean =>
    outerJoins.some((join) => sidesOf(join).every((written) => written.some((one) => side.includes(one))));
  if (outerJoins.length === 0 || !demand.steps.some(({ middle, to }) => holdsOne(relations.slice(middle, to))))
    return undefined;
  const message =
    'an inner side of this Leading holds an outer join, which from PostgreSQL 16 on leaves only a disabled nested loop';
  const next = 'write the Leading without inner parentheses';
  return ignored('illegal-order', message, { force: 'risk', explains: OTHER_TREE, next });
});
