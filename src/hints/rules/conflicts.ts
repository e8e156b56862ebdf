import { groupBy } from '../../collections.js';
import { levelOf } from '../../sql/structure.js';
import type { Block } from '../../sql/types.js';
import { assignmentsOf, type Demand, relationsNamedBy } from '../demands.js';
import { dropHint } from '../edits.js';
import { type Hint, ignored, type Objection } from '../hint.js';
import { NameSets, type Overlap } from './name-sets.js';
import { betweenHints, type Raised, type Rule, type RuleContext } from './rule.js';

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
  return betweenHints(function* (hints, context) {
    const ranked = winner === 'first' ? hints : hints.toReversed();
    for (const kind of kinds) {
      const ofKind = ranked.filter(({ demand }) => demand?.kind === kind);
      if (ofKind.length < 2) continue;
      for (const rivals of groupBy(ofKind, (hint) => arena(hint, context)).values()) {
        if (rivals.length > 1) yield* defeats(rivals, conflict, context);
      }
    }
  });
}

/** `rivals` come strongest first. A hint that has lost defeats no other. */
function* defeats(
  rivals: readonly Hint[],
  { when, winner, mayNotApply }: Conflict,
  context: RuleContext,
): Generator<Raised> {
  const kept = new NameSets<{ hint: Hint; isSure: boolean }>();
  for (const hint of rivals) {
    const names = new Set(relationsNamedBy(hint.demand));
    const clashing = when ? kept.overlapping(names, when) : kept.items;
    const victor = clashing.find(({ isSure }) => isSure) ?? clashing[0];
    if (!victor?.isSure) kept.add(names, { hint, isSure: !mayNotApply?.(hint, context) });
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
  return ignored('overridden', message, { fix: dropHint(sql, hint) });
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
