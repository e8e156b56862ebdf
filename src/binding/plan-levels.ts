import { groupBy } from '../collections.js';
import { endsQueryLevel, mayEndQueryLevel } from '../plan/levels.js';
import { partsOf } from '../plan/parts.js';
import type { Fork, Leaf, Part, Skeleton } from '../plan/skeleton.js';

/** For each part, the topmost part of its query level, as far as the plan's operators show. */
export type LevelTops = ReadonlyMap<Part, Part>;

/** Parts that are on one level for sure, or for an optimizer that joins `across` levels. */
export function sureLevels(skeleton: Skeleton, across: boolean): LevelTops {
  return levelsBy(
    skeleton,
    ({ parent, above }) => parent?.kind === 'join' && (across || !above.some(mayEndQueryLevel)),
  );
}

/** Parts that may be: an aggregate can be the planner's way to make a semi join, and an Append one to join by partition. */
export function possibleLevels(skeleton: Skeleton): LevelTops {
  return levelsBy(
    skeleton,
    ({ parent, above }) => (parent?.kind === 'join' || parent?.partitionwise === true) && !above.some(endsQueryLevel),
  );
}

/** One leaf for each relation: not the further partitions that a partition-wise join or a UNION ALL prints apart. */
export function leavesOncePerRelation(skeleton: Skeleton): Leaf[] {
  const repeatsUnder = (fork: Fork): readonly Part[] => {
    if (fork.partitionwise) return skeleton.leaves.slice(fork.inputs[0]?.to, fork.to);
    const partitions = fork.inputs.filter(
      (input): input is Leaf => input.kind === 'leaf' && input.partitioned === true,
    );
    return [...groupBy(partitions, ({ name }) => name).values()].flatMap((alike) => alike.slice(1));
  };
  const repeats = new Set(partsOf(skeleton).flatMap((part) => (part.kind === 'fork' ? repeatsUnder(part) : [])));
  return skeleton.leaves.filter((leaf) => !repeats.has(leaf));
}

function levelsBy(skeleton: Skeleton, sharesWithParent: (part: Part) => boolean): LevelTops {
  const levels = new Map<Part, Part>();
  for (const part of partsOf(skeleton)) {
    levels.set(part, (part.parent && sharesWithParent(part) ? levels.get(part.parent) : undefined) ?? part);
  }
  return levels;
}

/** The aliases of the Subquery Scans between a part and its parent. */
export function subqueryAliasesOver({ above }: Part): string[] {
  return above.flatMap((node) => (node.kind === 'subquery' && node.alias ? [node.alias] : []));
}
