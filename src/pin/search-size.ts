import type { Dialect } from '../dialects/index.js';
import { joinGraphOf } from '../judge/join-graph.js';
import type { BoundPlan } from '../load/bound-plan.js';
import { contains } from '../plan/skeleton.js';
import type { JoinRun } from './runs.js';

// Join hints are read only in a full search of the join orders, whose time and memory can grow exponentially.

/** Even if all of these are linked with each other, the search stays within `MOST_JOINS`. */
const ALWAYS_SMALL = 11;
/** A set of relations is a bit mask. */
const MOST_RELATIONS = 30;
const MOST_SETS = 10_000;
const MOST_JOINS = 100_000;

/**
 * The planner weighs a join for each two linked sets of relations. A chain of 17 has about 800 such pairs, a star
 * half a million, and 17 relations that share one key 64 million, which takes a server's memory.
 */
export function isTooLargeToSearch(run: JoinRun, view: BoundPlan, { orderHintFaults }: Dialect): boolean {
  if (!orderHintFaults?.needsFullSearch || run.parts.length <= ALWAYS_SMALL) return false;
  if (run.parts.length > MOST_RELATIONS) return true;
  const links = linksOf(run, view);
  // Each connected set, with the relations next to it. The map grows while it is read.
  const sets = new Map(links.map((neighbours, index) => [1 << index, neighbours]));
  for (const [set, neighbours] of sets) {
    if (sets.size > MOST_SETS) return true;
    links.forEach((more, index) => {
      if (neighbours & (1 << index)) sets.set(set | (1 << index), neighbours | more);
    });
  }
  const all = [...sets.keys()];
  let joins = 0;
  for (const [set, neighbours] of sets) {
    for (const other of all) if (other < set && !(other & set) && other & neighbours) joins++;
    if (joins > MOST_JOINS) return true;
  }
  return false;
}

/** For each relation, those that an equality or one of the plan's joins links it with. */
function linksOf({ parts, steps }: JoinRun, view: BoundPlan): number[] {
  const maskOf = (test: (index: number) => boolean): number =>
    parts.reduce((mask, _, index) => (test(index) ? mask | (1 << index) : mask), 0);
  const classes = joinGraphOf(view).equalities.map((equal) =>
    maskOf((index) => equal.some((one) => contains(parts[index] ?? one, one))),
  );
  const others = steps.flatMap(({ from, middle, to }) => {
    const [left, right] = [maskOf((at) => from <= at && at < middle), maskOf((at) => middle <= at && at < to)];
    return classes.some((equal) => equal & left && equal & right) ? [] : [(1 << (middle - 1)) | (1 << middle)];
  });
  return parts.map((_, index) =>
    [...classes, ...others].reduce((all, link) => (link & (1 << index) ? all | link : all), 0),
  );
}
