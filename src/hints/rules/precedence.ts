import { groupBy } from '../../collections.js';
import { wrappedBlock } from '../../sql/structure.js';
import type { Query } from '../../sql/types.js';
import { assignmentsOf } from '../demands.js';
import type { Hint } from '../hint.js';
import { isOn } from '../settings.js';
import { overridden } from './conflicts.js';
import { eachHint, type Rule } from './rule.js';

// Which hint gives way to which on Doris and StarRocks.

function isOrder({ demand }: Hint): boolean {
  return demand?.kind === 'join-order';
}

/** Doris keeps one LEADING for each piece of a statement that it analyses apart. */
export const oneLeadingInScope: Rule = function* (hints, context) {
  const orders = hints.filter(isOrder);
  const led = new Set(orders.map(({ block }) => block?.query));
  for (const [first, ...others] of groupBy(orders, ({ block }) => analysisScopeOf(block?.query, led)).values()) {
    if (others.length === 0) continue;
    const message =
      'Doris keeps one LEADING for this part of the query, ' +
      `so ${first.text} and ${others[0]?.text} cancel each other`;
    yield [first, overridden(first, message, context)];
    for (const other of others) yield [other, { ...overridden(other, message, context), verdict: 'invalid' }];
  }
};

/**
 * Those pieces are the statement, each CTE and each subquery in an expression; and in these, an outermost subquery
 * in FROM that is one SELECT with a LEADING of its own. Branches and deeper subqueries share their piece's.
 */
function analysisScopeOf(query: Query | undefined, led: ReadonlySet<Query | undefined>): Query | undefined {
  let [scope, outermost] = [query, query];
  while (scope?.role === 'derived' || scope?.role === 'insert-source') {
    if (scope.role === 'derived') outermost = scope;
    scope = scope.outer;
  }
  return outermost?.role === 'derived' && outermost.blocks.length === 1 && led.has(outermost) ? outermost : scope;
}

const NO_REORDER = 'disable_join_reorder';

function freezesOrder({ demand }: Hint): boolean {
  const setsIt = assignmentsOf(demand).some(({ name, value }) => name === NO_REORDER && isOn(value));
  return setsIt || demand?.kind === 'written-order';
}

export const writtenOrderOverLeading: Rule = (hints, context) => {
  const bySession = isOn(context.session.settings.get(NO_REORDER)) ? NO_REORDER : undefined;
  const victor = hints.find(freezesOrder)?.text ?? bySession;
  if (!victor) return [];
  return hints
    .filter(isOrder)
    .map((hint) => [hint, overridden(hint, `${victor} takes precedence over LEADING`, context)]);
};

export const leadingOverBrackets: Rule = (hints, context) => {
  const orders = groupBy(hints.filter(isOrder), ({ block }) => block && wrappedBlock(block));
  return eachHint((hint) => {
    const order = hint.demand?.kind === 'written-join' && hint.block ? orders.get(hint.block)?.[0] : undefined;
    const message = `${order?.text} rebuilds the joins of this block; write the method inside it`;
    return order && overridden(hint, message, context);
  })(hints, context);
};

/** StarRocks applies comments in the sort order of their text, so on a clash the one that sorts last wins. */
export const lastSortedSettingWins: Rule = (hints, context) => {
  const textOf = (hint: Hint): string => hint.comment?.text ?? hint.text;
  const winners = new Map<string, { hint: Hint; value: string }>();
  for (const hint of hints.toSorted((one, other) => (textOf(one) < textOf(other) ? -1 : 1))) {
    for (const { name, value } of assignmentsOf(hint.demand)) winners.set(name, { hint, value });
  }
  return eachHint((hint) => {
    for (const { name, value } of assignmentsOf(hint.demand)) {
      const winner = winners.get(name);
      if (!winner || winner.hint === hint || winner.value === value) continue;
      return overridden(hint, `${winner.hint.text} also sets ${name}, and its text sorts last`, context);
    }
    return undefined;
  })(hints, context);
};
