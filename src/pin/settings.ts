import { lazy, memoize, unique } from '../collections.js';
import type { JoinSize } from '../dialects/dialect.js';
import { type Assignment, addressesJoin, assignmentsOf, relationsNamedBy } from '../hints/demands.js';
import { isOn } from '../hints/settings.js';
import type { BoundPlan } from '../load/bound-plan.js';
import type { Decision } from '../plan/decisions.js';
import { partsOf } from '../plan/parts.js';
import type { PlanNode } from '../plan/types.js';
import { hintsInForce } from './own-hints.js';
import type { Pinning } from './pinning.js';
import { reachOf } from './reach.js';
import { judgeOn, type PinnedHint } from './select.js';
import { writeHint } from './writing.js';

export interface PinnedSettings {
  readonly settings: readonly PinnedHint[];
  readonly caveats: readonly string[];
  /** The decisions that are still the optimizer's to make. */
  readonly open: readonly Decision[];
}

/**
 * The settings that the hints depend on. For a decision that no hint asks for, also switches off the other methods, as
 * far as the whole plan does without them: a plan with only hashed aggregations and no Sort gets `enable_sort off`.
 */
export function settingsFor({ pair, all, needed }: Pinning, unhinted: readonly Decision[]): PinnedSettings {
  const { after: view, explained, dialect } = pair;
  const own = (explained ? hintsInForce(explained, dialect) : []).flatMap(({ demand }) => assignmentsOf(demand));
  const written = (assignment: Assignment): PinnedHint[] => {
    const hint = writeHint({ kind: 'setting', assignments: [assignment] }, undefined, dialect);
    return hint ? [{ hint, outcome: judgeOn(view, hint, dialect) }] : [];
  };
  const off = (name: string): Assignment => ({ name, value: 'off' });
  const isUnused = memoize(
    (name: string) =>
      !spared().includes(name) &&
      !own.some((one) => one.name === name && isOn(one.value)) &&
      written(off(name))[0]?.outcome.status === 'holds',
  );
  const { keepsLimits, leftAlone } = reachOf(view, dialect);
  const optional = lazy(() => deduplications(view));
  const spared = lazy(() => dialect.switchesToSpare?.(view, [...optional()]) ?? []);
  // A switch holds for the whole statement, so also for the scans and joins that are left alone.
  const rivalsOf = (decision: Decision): readonly string[] =>
    leftAlone.size > 0 && decision.kind !== 'aggregation-method' ? [] : (dialect.rivalSwitches?.(decision) ?? []);
  const isSettled = (decision: Decision): boolean => {
    const hasIndex = decision.kind === 'scan' && decision.choices.some(({ indexes }) => indexes);
    if (hasIndex || decision.nodes.some((node) => optional().has(node))) return false;
    return rivalsOf(decision).length > 0 && rivalsOf(decision).every(isUnused);
  };

  const switches = unique(unhinted.flatMap(rivalsOf)).filter(isUnused).map(off);
  const joins = all.flatMap(({ hint: { demand } }) =>
    addressesJoin(demand) && !keepsLimits ? [relationsNamedBy(demand)] : [],
  );
  const required =
    needed.length + switches.length > 0 ? dialect.settingsToPin?.(view, largestJoin(joins, view)) : undefined;
  return {
    settings: [...(required?.assignments ?? []), ...switches]
      .filter(({ name }) => !own.some((one) => one.name === name))
      .flatMap(written),
    caveats: required?.caveats ?? [],
    open: unhinted.filter((decision) => !isSettled(decision)),
  };
}

/** Of joins with these names. The collapse limits also count the relations that the planner then removes. */
export function largestJoin(joins: readonly (readonly string[])[], { binder }: BoundPlan): JoinSize {
  const named = binder.planNames().resolved?.readings()[0]?.named;
  let largest = { written: 0, planned: 0 };
  for (const names of joins) {
    const levels = (named?.get(names[0] ?? '') ?? []).map(({ level }) => level.members.length);
    const size = { written: levels.reduce((most, one) => Math.max(most, one), names.length), planned: names.length };
    if ((size.written - largest.written || size.planned - largest.planned) > 0) largest = size;
  }
  return largest;
}

/** The aggregates that remove duplicates for a UNION or a semi join, which a planner can do in ways that no switch bars. */
function deduplications({ skeleton, binder }: BoundPlan): Set<PlanNode> {
  const subqueries = binder.subqueryNames();
  const parts = partsOf(skeleton).filter(
    (part) => part.kind === 'fork' || (part.parent?.kind === 'join' && !subqueries.has(part)),
  );
  return new Set(
    parts.flatMap(({ above }) => above.filter((node) => node.kind === 'aggregate' && node.method === 'hashed')),
  );
}
