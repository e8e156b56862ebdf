import { partsOf } from '../plan/parts.js';
import { type Fork, leavesUnder, type Part, type Skeleton } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';

/** For each part, the topmost part that is planned in one join search with it. */
export type JoinSearches = ReadonlyMap<Part, Part>;

function isFence({ kind }: PlanNode): boolean {
  return kind === 'subquery' || kind === 'limit' || kind === 'window';
}

function isGrouping(node: PlanNode): boolean {
  return node.kind === 'aggregate' && node.stage !== 'partial';
}

/** Parts that are on one level for sure, or for an optimizer that joins `across` fences. */
export function sureLevels(skeleton: Skeleton, across: boolean): JoinSearches {
  return levelsBy(
    skeleton,
    ({ parent, above }) =>
      parent?.kind === 'join' && (across || !above.some((node) => isFence(node) || isGrouping(node))),
  );
}

/**
 * Parts that may be: an aggregate can be the planner's way to make a semi join, and an Append one to join by
 * partition.
 */
export function possibleLevels(skeleton: Skeleton): JoinSearches {
  const forks = partsOf(skeleton).filter((part): part is Fork => part.kind === 'fork');
  const partitionWise = new Set<Part | undefined>(forks.filter((fork) => joinsByPartition(skeleton, fork)));
  return levelsBy(
    skeleton,
    ({ parent, above }) => (parent?.kind === 'join' || partitionWise.has(parent)) && !above.some(isFence),
  );
}

function joinsByPartition(skeleton: Skeleton, fork: Fork): boolean {
  if (!fork.inputs.every(({ kind }) => kind === 'join')) return false;
  const namesIn = (part: Part): string =>
    JSON.stringify(
      leavesUnder(skeleton, part)
        .map(({ name }) => name)
        .sort(),
    );
  return new Set(fork.inputs.map(namesIn)).size === 1;
}

function levelsBy(skeleton: Skeleton, sharesWithParent: (part: Part) => boolean): JoinSearches {
  const levels = new Map<Part, Part>();
  for (const part of partsOf(skeleton)) {
    levels.set(part, (part.parent && sharesWithParent(part) ? levels.get(part.parent) : undefined) ?? part);
  }
  return levels;
}
