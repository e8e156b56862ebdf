import { sole, unique } from '../collections.js';
import { TOP_LEVEL } from '../hints/advice.js';
import { mayEndQueryLevel } from '../plan/levels.js';
import type { Declared } from '../plan/partitions.js';
import { partsOf } from '../plan/parts.js';
import { type Leaf, leavesUnder, type Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import type { Statement } from '../sql/types.js';
import { type LevelSource, placedSubqueries, UNNAMED } from './advice-subqueries.js';

/** What the planner plans in one go: the main query, a subplan, or a subquery that it could not pull up. */
export interface AdviceLevel {
  /** Absent where neither the plan nor the SQL gives it away. */
  readonly name?: string;
  /** It may also be just a piece of the level around it. */
  readonly perhaps?: boolean;
}

/** A subquery as a relation of the level around it. EXPLAIN often prints no operator for it. */
export interface Subquery {
  readonly part: Part;
  readonly alias?: string;
  readonly level: AdviceLevel;
}

export interface AdviceLevels {
  /** For a subquery's top part, the level inside. */
  readonly of: ReadonlyMap<Part, AdviceLevel>;
  readonly subqueries: readonly Subquery[];
  /** For each leaf of a partitionwise join, the Append over the branches. */
  readonly appends: ReadonlyMap<Leaf, Part>;
}

const SUBPLAN_LABEL = /^(?:Init|Sub)Plan (?<name>[a-z]\w*)/;
const GENERATED_NAME = /_\d+$|^unnamed_subquery$/;

export function levelsOf(source: LevelSource): AdviceLevels {
  const { skeleton, statement } = source;
  const declared: Declared = statement?.named ?? new Map();
  const { placed, lost } = placedSubqueries(source);
  const of = new Map<Part, AdviceLevel>();
  const subqueries: Subquery[] = [];
  const appends = new Map<Leaf, Part>();
  const inherited = new Map<Part, AdviceLevel>(skeleton.trees.map(({ top, root }) => [root, levelOfTree(top)]));

  /** The names of the subqueries that end at this part, or undefined for each whose name is unknown. */
  function aliasesAt(part: Part): (string | undefined)[] {
    const written = placed.get(part)?.map(({ alias }) => alias) ?? [];
    const printed = part.above.flatMap((node) => (node.kind === 'subquery' ? [node.alias ?? UNNAMED] : []));
    const sure = printed.map((alias) => (GENERATED_NAME.test(alias) && !written.includes(alias) ? undefined : alias));
    return unique([...written, ...sure]);
  }

  function levelInside(part: Part, around: AdviceLevel): AdviceLevel {
    const aliases = aliasesAt(part);
    for (const alias of aliases) {
      subqueries.push({ part, alias, level: aliases.length > 1 ? { perhaps: true } : around });
    }
    const name = sole(aliases);
    // Two subqueries with one alias get different names.
    if (name !== undefined && (declared.get(name)?.length ?? 0) < 2) return { name };
    if (aliases.length > 0) return {};
    const hidden = hiddenLevel(part, statement);
    if (!hidden || leavesUnder(skeleton, part).some(({ name }) => declared.has(name))) return around;
    subqueries.push({ part, level: around });
    return hidden;
  }

  for (const part of partsOf(skeleton)) {
    const level = levelInside(part, inherited.get(part) ?? {});
    of.set(part, part.kind === 'leaf' && lost.has(part.name) ? { perhaps: true } : level);
    if (part.kind === 'leaf') continue;
    const byPartition = part.kind === 'fork' && part.partitionwise;
    if (byPartition) for (const leaf of leavesUnder(skeleton, part)) appends.set(leaf, part);
    // A branch of a set operation is a level of its own unless it is simple enough to be pulled up.
    for (const input of part.inputs) {
      inherited.set(input, part.kind === 'join' || byPartition ? level : { perhaps: true });
    }
  }
  return { of, subqueries, appends };
}

function levelOfTree(top: PlanNode): AdviceLevel {
  if (top.kind === 'cte') return { name: top.cte };
  return { name: top.kind === 'subplan' ? SUBPLAN_LABEL.exec(top.head)?.groups?.name : TOP_LEVEL };
}

/** What the operators above a part show of a subquery that no SQL accounts for, such as a view. */
function hiddenLevel({ above, parent }: Part, statement: Statement | undefined): AdviceLevel | undefined {
  const marks = above.filter((node) => node.kind !== 'subquery' && mayEndQueryLevel(node));
  if (marks.length === 0 || parent?.kind === 'fork') return undefined;
  // An aggregate may also be the planner's way to make a semi join.
  if (parent) return { perhaps: marks.every(({ kind }) => kind === 'aggregate') };
  if (marks.findLastIndex(({ kind }) => kind === 'limit') > 0) return {};
  return statement && { perhaps: true };
}
