import type { Domains } from './candidates.js';
import { type ConstraintSource, constraintContextOf } from './constraints.js';
import { narrowedByFilters } from './filter-constraints.js';
import { joinConstraints } from './join-constraints.js';
import { Solver } from './solver.js';

/**
 * Constraint relaxation: where no solution fits the plan, first the filters and then the subtrees are given up.
 *
 *     FROM t a, t b WHERE a.x = 1 AND b.y = abs(a.x)    -- an optimizer can derive a filter that the SQL lacks
 */
export function solverFor(source: ConstraintSource): Solver {
  const { domains } = source;
  const isSettled = [...domains.values()].every(({ length }) => length === 1);
  const context = isSettled ? undefined : constraintContextOf(source);
  const joins = context ? joinConstraints(context) : [];
  const filtered = context ? narrowedByFilters(context) : domains;
  let solver = new Solver(filtered, joins);
  if (!solver.isConsistent) solver = new Solver(domains, joins);
  if (!solver.isConsistent) solver = new Solver(tablesOnly(filtered), joins);
  return solver.isConsistent ? solver : new Solver(tablesOnly(domains), joins);
}

function tablesOnly(domains: Domains): Domains {
  return new Map([...domains].filter(([unit]) => unit.key !== undefined));
}
