import type { Dialect } from '../dialects/index.js';
import type { Demand } from '../hints/demands.js';
import { breaksComment } from '../hints/edits.js';
import { readLooseHints } from '../hints/find.js';
import type { Hint, Objection } from '../hints/hint.js';
import { applyRules } from '../hints/rules/rule.js';
import { NEW_SESSION } from '../hints/session.js';
import type { BoundPlan } from '../load/bound-plan.js';
import type { Block, WrittenJoin } from '../sql/types.js';

export type WrittenHint = Hint & { readonly demand: Demand };

/** A demand's text in the dialect. Without its statement, a bracket comes with the join's right side. */
export function printDemand(demand: Demand, { language }: Dialect): string | undefined {
  const text = language.print(demand);
  if (text === undefined) return undefined;
  const right = demand.kind === 'written-join' ? demand.right?.map(language.quote) : undefined;
  const whole = right ? `JOIN ${text} ${right.length > 1 ? `(${right.join(', ')})` : right[0]}` : text;
  return breaksComment(whole) ? undefined : whole;
}

/** Prints a demand and reads the text back, which shows what the engine will make of it. */
export function writeHint(wanted: Demand, block: Block | undefined, dialect: Dialect): WrittenHint | undefined {
  const text = printDemand(wanted, dialect);
  const [hint] = text === undefined ? [] : readLooseHints(text, dialect.language);
  if (!hint?.demand) return undefined;
  const { demand } = hint;
  const isBracket = demand.kind === 'written-join' && wanted.kind === 'written-join';
  return { ...hint, block, demand: isBracket ? { ...demand, join: wanted.join } : demand };
}

export function objectionsTo(hints: readonly WrittenHint[], view: BoundPlan, dialect: Dialect): Map<Hint, Objection[]> {
  return applyRules(dialect.rules, hints, {
    sql: '',
    statement: view.statement,
    catalog: view.catalog,
    // `pin` switches GEQO off where it would plan the joins.
    session: { ...NEW_SESSION, settings: new Map([['geqo', 'off']]) },
    language: dialect.language,
    ...view.binder.planNames(),
  });
}

/** The hints that no rule objects to. Of two that clash, dropping the one that is an error saves the other. */
export function acceptedHints(hints: readonly WrittenHint[], view: BoundPlan, dialect: Dialect): WrittenHint[] {
  function without(candidates: readonly WrittenHint[], counts: (objection: Objection) => boolean): WrittenHint[] {
    if (candidates.length === 0) return [];
    const objections = objectionsTo(candidates, view, dialect);
    return candidates.filter((hint) => !objections.get(hint)?.some((one) => one.force !== 'risk' && counts(one)));
  }
  const valid = without(hints, ({ verdict }) => verdict === 'invalid');
  return without(valid, () => true);
}

/** Whether the engine has a hint for the join order, or only follows the order of FROM. */
export function ordersJoins({ language }: Dialect): boolean {
  return language.print({ kind: 'join-order', relations: [], steps: [], fixesSides: true }) !== undefined;
}

export function writtenJoinOf({ demand }: Pick<Hint, 'demand'>): WrittenJoin | undefined {
  return demand?.kind === 'written-join' ? demand.join : undefined;
}
