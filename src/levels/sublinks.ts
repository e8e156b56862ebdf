import { predicatesOf } from '../sql/conditions.js';
import type { Token } from '../sql/lexer.js';
import type { Block, Query } from '../sql/types.js';
import { hasClause } from './pull-up.js';

/** What stands between one pair of parentheses, or in a CASE. */
interface Parenthesis {
  /** The parentheses only group, so the terms inside are terms of the condition around them. */
  isTransparent: boolean;
  isNegated: boolean;
  readonly leads: Token[];
}

/**
 * The EXISTS and IN subqueries that become semi or anti joins. Any other is a subplan.
 *
 *     WHERE x > 0 AND EXISTS (SELECT FROM b WHERE b.id = a.id)    -- joined
 *     WHERE x > 0 OR EXISTS (SELECT FROM b WHERE b.id = a.id)     -- a subplan, as is NOT IN
 */
export function joinedSublinks({ subqueries, conditions }: Block): Query[] {
  const leads = new Set<Token | undefined>(subqueries.length > 0 ? conditions.flatMap(leadsOfConjuncts) : []);
  return subqueries.filter((query) => leads.has(query.lead) && (query.role === 'in' || canJoinExists(query)));
}

/** The words EXISTS, IN and ANY that end a term which the whole condition needs. Its tokens lack the subqueries. */
function leadsOfConjuncts(condition: readonly Token[]): Token[] {
  const whole: Parenthesis = { isTransparent: true, isNegated: false, leads: [] };
  const open = [whole];
  for (const [at, token] of condition.entries()) {
    const group = open.at(-1) as Parenthesis;
    const [key, previous, next] = [token.key, condition[at - 1]?.key ?? 'and', condition[at + 1]?.key ?? 'and'];
    if (key === '(' || key === 'case') {
      const wrapsExists = next === 'exists' && condition[at + 2]?.key === ')';
      const isTransparent =
        key === '(' && (previous === 'and' || previous === '(' || (previous === 'not' && wrapsExists));
      open.push({ isTransparent, isNegated: false, leads: [] });
    } else if ((key === ')' || key === 'end') && group !== whole) {
      open.pop();
      if (group.isTransparent && endsTerm(next)) open.at(-1)?.leads.push(...group.leads);
    } else if (key === 'or') group.isTransparent = false;
    else if (key === 'and' || key === 'not') group.isNegated = key === 'not';
    else if (endsTerm(next) && (key === 'exists' || (/^(?:in|any|some)$/.test(key) && !group.isNegated))) {
      group.leads.push(token);
    }
  }
  return whole.isTransparent ? whole.leads : [];
}

function endsTerm(next: string): boolean {
  return next === 'and' || next === ')';
}

/** The planner drops its select list, ORDER BY and LIMIT. What is left must be plain and refer to the outer query. */
function canJoinExists({ blocks: [block, ...branches], ctes }: Query): boolean {
  if (!block || branches.length > 0 || ctes.length > 0 || hasClause(block, 'having', 'offset', 'for')) return false;
  if (block.windowed || (block.grouped && block.calls.length > 0)) return false;
  const own = new Set<string | undefined>(block.relations.map(({ name }) => name.toLowerCase()));
  const columns = block.conditions.flatMap(predicatesOf).flatMap((predicate) => predicate.columns);
  return columns.some(({ qualifier }) => !own.has(qualifier));
}
