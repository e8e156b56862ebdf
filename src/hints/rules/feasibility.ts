import { groupBy, sole } from '../../collections.js';
import { predicatesOf } from '../../sql/conditions.js';
import { mayBeEquated } from '../../sql/equalities.js';
import { levelOf, sidesOf } from '../../sql/structure.js';
import type { Relation, WrittenJoin } from '../../sql/types.js';
import { listed } from '../../words.js';
import { type Demand, joinsNamedBy, relationsNamedBy } from '../demands.js';
import { fixOf, inserting } from '../edits.js';
import { type Hint, ignored, type Objection } from '../hint.js';
import { overlapOf, sameLevel } from './conflicts.js';
import { eachHint, type Rule, type RuleContext } from './rule.js';

export const DEFAULT_COLLAPSE_LIMIT = 8;
const OTHER_TREE = ['other-order', 'join-not-formed', 'sides-swapped'] as const;

/** Checks the hints each of whose names stands for one relation. */
function onRelations(
  check: (hint: Hint, relations: readonly Relation[], context: RuleContext) => Objection | undefined,
): Rule {
  return (hints, context) => {
    const byName = context.statement?.named;
    return eachHint((hint) => {
      const relations = relationsNamedBy(hint.demand).map((name) => sole(byName?.get(name) ?? []));
      return relations.length > 1 && relations.every((one) => one !== undefined)
        ? check(hint, relations, context)
        : undefined;
    })(hints, context);
  };
}

/** `manual` is what the vendor's manual says in favour of such a hint. */
export function needsEquality(manual?: string): Rule {
  return onRelations(({ demand }, relations) => {
    const needsKey =
      demand?.kind === 'runtime-filter' ||
      (demand?.kind === 'join-method' && !demand.negated && demand.method !== 'nested-loop');
    if (!needsKey || relations.length > 2 || mayBeEquated(relations)) return undefined;
    const verb = demand.kind === 'join-method' && demand.method === 'merge' ? 'merge' : 'hash';
    const message = `the join of ${listed(demand.relations)} has no equality to ${verb}`;
    return ignored('no-equality', message, {
      force: 'risk',
      explains: ['other-method', 'join-not-formed', 'no-runtime-filter'],
      manual,
    });
  });
}

function wantsJoins(demand: Demand | undefined): boolean {
  return (
    demand?.kind === 'join-order' ||
    demand?.kind === 'runtime-filter' ||
    (demand?.kind === 'join-method' && !demand.negated)
  );
}

/** One tree holds two joins only if their sets are nested or disjoint. */
export function joinsFitOneTree(arena: (hint: Hint, context: RuleContext) => unknown): Rule {
  return function* (hints, context) {
    for (const rivals of groupBy(
      hints.filter(({ demand }) => wantsJoins(demand)),
      (hint) => arena(hint, context),
    ).values()) {
      const tree = new LaminarSets();
      const ranked = rivals.toSorted(
        (one, other) => Number(other.demand?.kind === 'join-order') - Number(one.demand?.kind === 'join-order'),
      );
      for (const hint of ranked) {
        const clash = tree.add(hint);
        if (!clash) continue;
        const message = `${clash.hint.text} asks for a join of ${listed([...clash.names])}, and no tree holds both`;
        yield [hint, ignored('incompatible-joins', message, { force: 'risk', explains: OTHER_TREE })];
      }
    }
  };
}

class LaminarSets {
  readonly #sets = new Map<string, { hint: Hint; names: Set<string> }>();

  /** Adds the hint's joins, or returns one that crosses them. */
  add(hint: Hint): { hint: Hint; names: Set<string> } | undefined {
    const fresh = joinsNamedBy(hint.demand)
      .map((names) => ({ names, key: names.toSorted().join('\n') }))
      .filter(({ key }) => !this.#sets.has(key));
    for (const other of this.#sets.values())
      if (fresh.some(({ names }) => overlapOf(names, other.names) === 'crossing')) return other;
    for (const { names, key } of fresh) this.#sets.set(key, { hint, names: new Set(names) });
    return undefined;
  }
}

/** pg_hint_plan keeps, of the method hints no larger than a flat Leading, only those on that Leading's own joins. */
export const flatLeadingDropsOtherMethods: Rule = function* (hints, context) {
  const levels = groupBy(
    hints.filter(({ demand }) => demand?.kind === 'join-order' || demand?.kind === 'join-method'),
    (hint) => sameLevel(hint, context),
  );
  for (const rivals of levels.values()) {
    const leading = rivals.find(({ demand }) => demand?.kind === 'join-order' && !demand.fixesSides);
    const order = relationsNamedBy(leading?.demand);
    for (const hint of rivals) {
      const names = relationsNamedBy(hint.demand);
      if (hint.demand?.kind !== 'join-method' || hint.demand.negated || names.length > order.length) continue;
      const prefix = order.slice(0, names.length);
      if (overlapOf(names, new Set(prefix)) === 'same') continue;
      const message = `${leading?.text} joins ${listed(prefix)} at that step, and drops method hints on other joins of that size`;
      yield [hint, ignored('incompatible-joins', message, { force: 'likely' })];
    }
  }
};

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
  const [left, right] = sidesOf(join);
  const [kept, dependent] = join.type.startsWith('right') ? [right, left] : [left, right];
  const strangers = [...set].filter((relation) => !dependent.includes(relation));
  if (strangers.length === 0 || strangers.length === set.size) return false;
  const named = namedIn(join);
  const needed = kept.filter(({ name }) => named.has(name.toLowerCase()));
  if (needed.length > 0 ? needed.every((relation) => set.has(relation)) : kept.some((relation) => set.has(relation)))
    return false;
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

export const withinCollapseLimit: Rule = (hints, context) => {
  const assignments = hints.flatMap(({ demand }) => (demand?.kind === 'setting' ? demand.assignments : []));
  const setTo =
    assignments.find(({ name }) => name === 'join_collapse_limit')?.value ??
    context.session.settings.get('join_collapse_limit');
  const limit = Number(setTo ?? DEFAULT_COLLAPSE_LIMIT);
  return onRelations((hint, [first]) => {
    const block = hint.demand?.kind === 'join-order' ? first && levelOf(first.block) : undefined;
    const size = block?.relations.length ?? 0;
    if (size <= Math.max(limit, 2) || !block?.joins.some(({ keyword }) => keyword.key === 'join')) return undefined;
    const settings = `Set(join_collapse_limit ${size}) Set(from_collapse_limit ${size})`;
    const fix =
      setTo === undefined ? fixOf(`add ${settings}`, [inserting(hint.end, ` ${settings}`)], 'suggested') : undefined;
    const message = `the query joins ${size} relations, and past join_collapse_limit (${limit}) the written order stands`;
    return ignored('collapse-limit', message, { force: 'risk', explains: OTHER_TREE, fix });
  })(hints, context);
};
