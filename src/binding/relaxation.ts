import type { Domains } from './candidates.js';
import { type ClueSource, evidenceFrom } from './clues.js';
import { narrowedByFilters } from './filter-clues.js';
import { joinClues } from './join-clues.js';
import { Solver } from './solver.js';

/** Where the plan contradicts what its filters or its subtrees suggest, those are given up in turn. */
export function solverFor(source: ClueSource): Solver {
  const { domains } = source;
  const isSettled = [...domains.values()].every(({ length }) => length === 1);
  const evidence = isSettled ? undefined : evidenceFrom(source);
  const joins = evidence ? joinClues(evidence) : [];
  const filtered = evidence ? narrowedByFilters(evidence) : domains;
  let solver = new Solver(filtered, joins);
  if (!solver.isConsistent) solver = new Solver(domains, joins);
  if (!solver.isConsistent) solver = new Solver(tablesOnly(filtered), joins);
  return solver.isConsistent ? solver : new Solver(tablesOnly(domains), joins);
}

function tablesOnly(domains: Domains): Domains {
  return new Map([...domains].filter(([unit]) => unit.key !== undefined));
}
