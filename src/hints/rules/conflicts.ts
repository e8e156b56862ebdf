import { groupBy } from '../../collections.js';
import { levelOf } from '../../sql/structure.js';
import type { Query } from '../../sql/types.js';
import { type Demand, relationsNamedBy } from '../demands.js';
import { fixOf, removing } from '../edits.js';
import { type Hint, ignored, type Objection } from '../hint.js';
import { isOn } from '../settings.js';
import { eachHint, type Rule, type RuleContext } from './rule.js';

/** How the names of two hints relate. */
export type Overlap = 'same' | 'nested' | 'crossing' | 'disjoint';

export function overlapOf(one: readonly string[], other: ReadonlySet<string>): Overlap {
  const shared = one.filter((name) => other.has(name)).length;
  if (shared === 0) return 'disjoint';
  if (shared === one.length && shared === other.size) return 'same';
  return shared === one.length || shared === other.size ? 'nested' : 'crossing';
}

export interface Conflict {
  readonly kinds: readonly Demand['kind'][];
  readonly winner: 'first' | 'last';
  /** Hints of one kind conflict only within one arena. */
  readonly arena: (hint: Hint, context: RuleContext) => unknown;
  /** Within it, those whose names relate so; all of them where this is absent. */
  readonly when?: readonly Overlap[];
}

export function conflicts({ kinds, winner, arena, when }: Conflict): Rule {
  return function* (hints, context) {
    const ranked = winner === 'first' ? hints : hints.toReversed();
    for (const kind of kinds) {
      for (const rivals of groupBy(
        ranked.filter(({ demand }) => demand?.kind === kind),
        (hint) => arena(hint, context),
      ).values()) {
        const kept: { hint: Hint; names: Set<string> }[] = [];
        for (const hint of rivals) {
          const names = relationsNamedBy(hint.demand);
          const victor = kept.find((other) => !when || when.includes(overlapOf(names, other.names)));
          if (victor)
            yield [
              hint,
              overridden(hint, `it conflicts with ${victor.hint.text}, and the ${winner} one wins`, context),
            ];
          else kept.push({ hint, names: new Set(names) });
        }
      }
    }
  };
}

function overridden(hint: Hint, message: string, { sql }: RuleContext): Objection {
  return ignored('overridden', message, { fix: fixOf(`remove ${hint.text}`, [removing(sql, hint)], 'suggested') });
}

export function sameTarget({ demand }: Hint): string {
  const names = demand?.kind === 'setting' ? demand.assignments.map(({ name }) => name) : relationsNamedBy(demand);
  return JSON.stringify(names.toSorted());
}

export function sameBlock({ block }: Hint): unknown {
  return block;
}

/** A hint with a name that the SQL lacks may apply anywhere or nowhere, so without a plan it displaces nothing. */
export function sameLevel(hint: Hint, { statement, planRelations }: RuleContext): unknown {
  if (!statement) return undefined;
  const relations = relationsNamedBy(hint.demand).map((name) => statement.named.get(name)?.[0]);
  if (relations.includes(undefined) && !planRelations) return hint;
  const block = relations.find((relation) => relation)?.block ?? statement.query.blocks[0];
  return block && levelOf(block);
}

/** Doris keeps one LEADING for each piece of a statement that it analyses apart. */
export const oneLeadingInScope: Rule = function* (hints, context) {
  const orders = hints.filter(({ demand }) => demand?.kind === 'join-order');
  const led = new Set(orders.map(({ block }) => block?.query));
  for (const [first, ...others] of groupBy(orders, ({ block }) => analysisScopeOf(block?.query, led)).values()) {
    if (others.length === 0) continue;
    const message = `Doris keeps one LEADING for this part of the query, so ${first.text} and ${others[0]?.text} cancel each other`;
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

export const writtenOrderOverLeading: Rule = (hints, context) => {
  const freezes = ({ demand }: Hint): boolean =>
    demand?.kind === 'written-order' ||
    (demand?.kind === 'setting' &&
      demand.assignments.some(({ name, value }) => name === 'disable_join_reorder' && isOn(value)));
  const bySession = isOn(context.session.settings.get('disable_join_reorder')) ? 'disable_join_reorder' : undefined;
  const victor = hints.find(freezes)?.text ?? bySession;
  return eachHint((hint) =>
    victor && hint.demand?.kind === 'join-order'
      ? overridden(hint, `${victor} takes precedence over LEADING`, context)
      : undefined,
  )(hints, context);
};

export function leadingOverBrackets(blockOf: (hint: Hint) => unknown): Rule {
  return (hints, context) => {
    const orders = groupBy(
      hints.filter(({ demand }) => demand?.kind === 'join-order'),
      blockOf,
    );
    return eachHint((hint) => {
      const order = hint.demand?.kind === 'written-join' && hint.block ? orders.get(hint.block)?.[0] : undefined;
      return (
        order && overridden(hint, `${order.text} rebuilds the joins of this block; write the method inside it`, context)
      );
    })(hints, context);
  };
}

/** StarRocks applies comments in the sort order of their text, so on a clash the one that sorts last wins. */
export const lastSortedSettingWins: Rule = function* (hints, context) {
  const textOf = (hint: Hint): string => hint.comment?.text ?? hint.text;
  const winners = new Map<string, { hint: Hint; value: string }>();
  const assignmentsOf = ({ demand }: Hint): readonly { name: string; value: string }[] =>
    demand?.kind === 'setting' ? demand.assignments : [];
  for (const hint of hints.toSorted((one, other) => (textOf(one) < textOf(other) ? -1 : 1))) {
    for (const { name, value } of assignmentsOf(hint)) winners.set(name, { hint, value });
  }
  for (const hint of hints) {
    const lost = assignmentsOf(hint).find(
      ({ name, value }) => winners.get(name)?.hint !== hint && winners.get(name)?.value !== value,
    );
    if (lost)
      yield [
        hint,
        overridden(
          hint,
          `${winners.get(lost.name)?.hint.text} also sets ${lost.name}, and its text sorts last`,
          context,
        ),
      ];
  }
};
