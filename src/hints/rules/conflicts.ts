import { groupBy } from '../../collections.js';
import { levelOf } from '../../sql/structure.js';
import type { Block } from '../../sql/types.js';
import { assignmentsOf, type Demand, relationsNamedBy } from '../demands.js';
import { fixOf, removing } from '../edits.js';
import { type Hint, ignored, type Objection } from '../hint.js';
import type { Rule, RuleContext } from './rule.js';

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
  /** Such a hint may be passed over, and then displaces nothing. */
  readonly mayNotApply?: (hint: Hint, context: RuleContext) => boolean;
}

export function conflicts(conflict: Conflict): Rule {
  const { kinds, winner, arena } = conflict;
  return function* (hints, context) {
    const ranked = winner === 'first' ? hints : hints.toReversed();
    for (const kind of kinds) {
      const ofKind = ranked.filter(({ demand }) => demand?.kind === kind);
      for (const rivals of groupBy(ofKind, (hint) => arena(hint, context)).values()) {
        if (rivals.length > 1) yield* defeats(rivals, conflict, context);
      }
    }
  };
}

/** `rivals` come strongest first. A hint that has lost defeats no other. */
function* defeats(
  rivals: readonly Hint[],
  { when, winner, mayNotApply }: Conflict,
  context: RuleContext,
): Generator<[Hint, Objection]> {
  const kept: { hint: Hint; names: Set<string>; isSure: boolean }[] = [];
  for (const hint of rivals) {
    const names = relationsNamedBy(hint.demand);
    const clashes = (other: (typeof kept)[number]): boolean => !when || when.includes(overlapOf(names, other.names));
    const victor = kept.find((other) => other.isSure && clashes(other)) ?? kept.find(clashes);
    if (!victor?.isSure) kept.push({ hint, names: new Set(names), isSure: !mayNotApply?.(hint, context) });
    if (!victor) continue;
    const message = `it conflicts with ${victor.hint.text}, and the ${winner} one wins`;
    const doubt = ignored('overridden', `${message} if the planner finds its names`, { force: 'possible' });
    yield [hint, victor.isSure ? overridden(hint, message, context) : doubt];
  }
}

/** The plan does not print a table that the hint names: it is a view, which may have been merged, or was removed. */
export function namesUnprintedTable({ demand }: Hint, { statement, planRelations }: RuleContext): boolean {
  const isUnprinted = (name: string): boolean =>
    statement?.named.get(name)?.every(({ source }) => source === 'table') === true &&
    planRelations?.every((relation) => relation.name !== name) === true;
  return relationsNamedBy(demand).some(isUnprinted);
}

export function overridden(hint: Hint, message: string, { sql }: RuleContext): Objection {
  return ignored('overridden', message, { fix: fixOf(`remove ${hint.text}`, [removing(sql, hint)], 'suggested') });
}

export function sameTarget({ demand }: Hint): string {
  const names = [...assignmentsOf(demand).map(({ name }) => name), ...relationsNamedBy(demand)];
  return JSON.stringify(names.toSorted());
}

export function sameBlock({ block }: Hint): unknown {
  return block;
}

/** A hint with a name that the SQL lacks may apply anywhere or nowhere, so without a plan it displaces nothing. */
export function sameLevel(hint: Hint, { statement, planRelations }: RuleContext): unknown {
  if (!statement) return undefined;
  const levelsOf = (name: string): Block[] => statement.named.get(name)?.map(({ block }) => levelOf(block)) ?? [];
  const levels = relationsNamedBy(hint.demand).map(levelsOf);
  const known = levels.filter(({ length }) => length > 0);
  if (known.length < levels.length && !planRelations) return hint;
  const shared = known[0]?.find((level) => known.every((others) => others.includes(level)));
  return shared ?? known[0]?.[0] ?? statement.query.blocks[0];
}
