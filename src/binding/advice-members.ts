import { groupBy } from '../collections.js';
import type { AdviceTarget } from '../hints/advice.js';
import { printedName } from '../plan/names.js';
import { repeatOf } from '../plan/occurrences.js';
import type { Leaf, Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import { unquote } from '../sql/lexer.js';
import { type AdviceLevel, type AdviceLevels, levelsOf } from './advice-levels.js';
import type { LevelSource } from './advice-subqueries.js';

/** A relation as plan advice sees it. */
export interface AdviceRelation {
  /** `remote`: one of the tables of a join that a foreign server does. */
  readonly kind: 'table' | 'partitioned' | 'subquery' | 'remote' | 'other';
  /** Absent where neither the plan nor the SQL gives it away, and so is `occurrence`. */
  readonly alias?: string;
  readonly occurrence?: number;
  readonly level: AdviceLevel;
  /** One, or one for each branch of a partitionwise join. */
  readonly parts: readonly Part[];
}

export interface AdviceRelations extends AdviceLevels {
  readonly members: readonly AdviceRelation[];
  readonly byAlias: ReadonlyMap<string | undefined, readonly AdviceRelation[]>;
}

const REMOTE_JOIN = /^Relations: \(.* JOIN /;
const LAST_NAME_IN_BRACKETS = /[ (.](?<name>[^ ()."]+|(?:"[^"]*")+)\)/g;

export function findAdviceRelations(source: LevelSource): AdviceRelations {
  const levels = levelsOf(source);
  const subqueries = levels.subqueries.map(
    ({ part, alias, level }): AdviceRelation => ({ kind: 'subquery', alias, level, parts: [part] }),
  );
  const namesakes = groupBy([...subqueries, ...leafMembers(source, levels)], ({ alias }) => alias);
  const byAlias = new Map(
    Array.from(namesakes, ([alias, alike]) => {
      // A namesake that the planner removed or pulled up still takes a number.
      const isComplete = alias !== undefined && (source.statement?.named.get(alias)?.length ?? 0) <= alike.length;
      return [alias, isComplete ? numbered(alike) : alike];
    }),
  );
  return { ...levels, byAlias, members: [...byAlias.values()].flat() };
}

function leafMembers({ skeleton }: LevelSource, { of, appends }: AdviceLevels): AdviceRelation[] {
  const groups = groupBy(skeleton.leaves, (leaf) => appends.get(leaf) ?? leaf);
  return [...groups.values()]
    .flatMap((leaves) => [...groupBy(leaves, ({ name }) => name).values()])
    .flatMap((parts): AdviceRelation[] => {
      const [leaf] = parts;
      const placed = { parts, level: of.get(leaf) ?? {} };
      const remote = remoteTablesOf(leaf.node);
      if (remote.length > 0) return remote.map((alias) => ({ kind: 'remote', alias, ...placed }));
      const alias = printedName(leaf.scans[0] ?? leaf.node) === undefined ? undefined : leaf.name;
      if (leaf.scans.length === 0) return [{ kind: 'other', alias, ...placed }];
      return [{ kind: parts.length > 1 || leaf.partitioned ? 'partitioned' : 'table', alias, ...placed }];
    });
}

/** postgres_fdw lists them: `Relations: (orders o) INNER JOIN (customers c)`. */
export function remoteTablesOf({ details }: PlanNode): string[] {
  const list = details.find((detail) => REMOTE_JOIN.test(detail)) ?? '';
  return Array.from(list.matchAll(LAST_NAME_IN_BRACKETS), ({ groups }) => unquote(groups?.name ?? ''));
}

/** Advice counts the namesakes on a level in the order in which EXPLAIN gives them their `_1` and `_2`. */
function numbered(alike: readonly AdviceRelation[]): readonly AdviceRelation[] {
  if (alike.length > 1 && alike.some(({ level }) => level.perhaps)) return alike;
  const repeat = ({ parts }: AdviceRelation): number => repeatOf(parts[0] as Leaf);
  return [...groupBy(alike, ({ level }) => level).values()].flatMap((rivals) => {
    if (rivals.length > 1 && rivals.some(({ kind }) => kind !== 'table')) return rivals;
    const ordered = rivals.sort((one, other) => repeat(one) - repeat(other));
    return ordered.map((member, index) => ({ ...member, occurrence: index + 1 }));
  });
}

/** What advice calls the member, where that is certain. */
export function targetOf({ alias, occurrence, level: { name } }: AdviceRelation): AdviceTarget | undefined {
  if (alias === undefined || occurrence === undefined || name === undefined) return undefined;
  return { alias, occurrence, level: name };
}
