import { groupBy } from '../../collections.js';
import { isOneSearch } from '../../levels/join-searches.js';
import { listed } from '../../words.js';
import { joinKey, joinsNamedBy, relationsNamedBy } from '../demands.js';
import { type Hint, ignored, type Objection } from '../hint.js';
import { type Conflict, sameLevel } from './conflicts.js';
import { OTHER_TREE } from './feasibility.js';
import { NameSets } from './name-sets.js';
import { namesUnknownView, placesOf } from './query-levels.js';
import { betweenHints, type Rule } from './rule.js';

interface WantedJoin {
  readonly hint: Hint;
  readonly names: ReadonlySet<string>;
}

interface WantedTree {
  readonly keys: Set<string>;
  readonly joins: NameSets<WantedJoin>;
}

function wantsItsJoin({ demand }: Hint): boolean {
  return demand?.kind === 'runtime-filter' || (demand?.kind === 'join-method' && !demand.negated);
}

/**
 * One tree holds two joins only if their sets are nested or disjoint. A join order makes its joins, so it goes
 * first.
 */
export function joinsFitOneTree(arena: Conflict['arena']): Rule {
  return betweenHints(function* (hints, context) {
    const ranked = [...hints.filter(({ demand }) => demand?.kind === 'join-order'), ...hints.filter(wantsItsJoin)];
    for (const rivals of groupBy(ranked, (hint) => arena(hint, context)).values()) {
      const tree: WantedTree = { keys: new Set(), joins: new NameSets() };
      for (const hint of rivals) {
        const clash = addJoins(tree, hint);
        if (!clash) continue;
        yield [hint, clashWith(clash.hint, [...clash.names])];
        // Of two hints that do not make their joins, the planner may pass over either.
        if (wantsItsJoin(clash.hint)) yield [clash.hint, clashWith(hint, relationsNamedBy(hint.demand))];
      }
    }
  });
}

function clashWith({ text }: Hint, names: readonly string[]): Objection {
  const message = `${text} asks for a join of ${listed(names)}, and no tree holds both`;
  return ignored('incompatible-joins', message, { force: 'risk', explains: OTHER_TREE });
}

/** Adds the hint's joins to `tree`, or returns one there that crosses them. */
function addJoins({ keys, joins }: WantedTree, hint: Hint): WantedJoin | undefined {
  const fresh = joinsNamedBy(hint.demand).flatMap((names) => {
    const key = joinKey(names);
    return keys.has(key) ? [] : [{ key, names: new Set(names) }];
  });
  for (const { names } of fresh) {
    const [crossed] = joins.overlapping(names, ['crossing']);
    if (crossed) return crossed;
  }
  for (const { key, names } of fresh) {
    keys.add(key);
    joins.add(names, { hint, names });
  }
  return undefined;
}

/** pg_hint_plan keeps, of the method hints no larger than a flat Leading, only those on that Leading's own joins. */
export const flatLeadingDropsOtherMethods: Rule = betweenHints(function* (hints, context) {
  const flatOrders = hints.filter(({ demand }) => demand?.kind === 'join-order' && !demand.fixesSides);
  const leadings = groupBy(flatOrders, (hint) => sameLevel(hint, context));
  for (const hint of leadings.size > 0 ? hints.filter(wantsItsJoin) : []) {
    const leading = leadings.get(sameLevel(hint, context))?.[0];
    const names = relationsNamedBy(hint.demand);
    const prefix = relationsNamedBy(leading?.demand).slice(0, names.length);
    if (prefix.length < names.length || joinKey(names) === joinKey(prefix)) continue;
    const step = `${leading?.text} joins ${listed(prefix)} at that step`;
    const message = `${step}, and drops method hints on other joins of that size`;
    // A collapse limit or a full join can keep the method's join out of the search that the Leading applies to.
    const level = placesOf(hint, context)[0]?.[0]?.[0]?.level;
    const mayMiss = [hint, leading].some((one) => one && namesUnknownView(one, context));
    const force = level && isOneSearch(level) ? 'certain' : 'likely';
    yield [hint, ignored('incompatible-joins', message, { force: mayMiss ? 'possible' : force })];
  }
});
