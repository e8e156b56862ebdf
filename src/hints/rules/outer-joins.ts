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
  for (const join of block.joins.filter(({ type }) => type !== 'inner' && type !== 'cross')) {
    const early = demand.steps
      .map(({ from, to }) => new Set(relations.slice(from, to)))
      .find((set) => pullsOutOf(join, set));
    if (!early) continue;
    const names = listed([...early].map(({ name }) => name));
    const message = `joining ${names} first would change the meaning of the ${join.type.replace('-', ' ')} join`;
    return ignored('illegal-order', message, { force: 'risk', explains: [...OTHER_TREE, 'engine-unused'] });
  }
  return undefined;
});

/** The set takes the join's dependent side and a stranger, without the relations that the join's condition needs. */
function pullsOutOf(join: WrittenJoin, set: ReadonlySet<Relation>): boolean {
  const [kept, dependent] = keptAndDependent(join);
  const strangers = [...set].filter((relation) => !dependent.includes(relation));
  if (strangers.length === 0 || strangers.length === set.size) return false;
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
  for (const { from, middle, to } of demand.steps) {
    const [outer, inner] = [relations.slice(from, middle), relations.slice(middle, to)];
    const swapped = outer[0]?.block.joins.find((join) => {
      const [kept, dependent] = keptAndDependent(join);
      const isOuterJoin = join.type === 'left' || join.type === 'right';
      return isOuterJoin && dependent.every((one) => outer.includes(one)) && kept.some((one) => inner.includes(one));
    });
    const condition = swapped?.condition;
    if (!condition || condition === 'using' || predicatesOf(condition).some(({ hasEquality }) => hasEquality)) continue;
    const message = `the ${swapped.type} join has no equality, so its sides cannot be swapped`;
    return ignored('no-equality', message, { force: 'risk', explains: OTHER_TREE });
  }
  return undefined;
});

/** The side whose rows an outer, semi or anti join keeps, and the other one. */
function keptAndDependent(join: WrittenJoin): [kept: Relation[], dependent: Relation[]] {
  const [left, right] = sidesOf(join);
  return join.type.startsWith('right') ? [right, left] : [left, right];
}
