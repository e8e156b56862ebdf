import { sole, unique } from '../collections.js';
import { PASS_SCHEMA } from '../hints/naming.js';
import { listed } from '../words.js';
import { type Candidates, isTarget } from './candidates.js';
import { type Assumption, failing, type Unbound, undecided } from './types.js';
import type { Unit } from './units.js';

// What it means that a plan has no scan of a table that the statement names.

/** Undefined where nothing is lost, or where the one table that the plan lacks must be a view. */
export function whyLost(
  lost: readonly Unit[],
  { missing, unexplained, hasSurplus }: Candidates,
  scannedKeys: () => ReadonlySet<string | undefined>,
): Unbound | undefined {
  if (lost.length === 0) return undefined;
  const names = listed(unique(lost.map(({ relation }) => relation?.name ?? '')));
  const target = lost.find(isTarget)?.relation;
  if (target) return failing('relation-removed', `the plan writes to ${target.name} without joining it`);
  if (lost.every(({ key }) => scannedKeys().has(key))) {
    return undecided('ambiguous-binding', `the subquery that reads ${names} has no scans of its own in the plan`);
  }
  const view = unexplained.flatMap(({ scans }) => scans).find(({ rewritten }) => rewritten);
  if (view && missing.length > 1) {
    return failing('relation-removed', `the materialized view ${view.table} replaced ${names}`);
  }
  if (unexplained.length < unique(missing.map(({ key }) => key)).length && !hasSurplus) {
    return failing('relation-removed', `the plan does not read ${names}: the optimizer pruned or replaced it`, true);
  }
  if (!hasSurplus && lost.every((unit) => unit === sole(missing))) return undefined;
  return undecided(
    'ambiguous-binding',
    `the plan does not show which of its tables stand for ${names}, probably a view`,
  );
}

/** The same plan would come from SQL that is not its own, or from a table that a materialized view replaced. */
export function viewAssumed(lost: readonly Unit[]): Assumption | undefined {
  const tables = unique(lost.flatMap(({ relation }) => relation?.table ?? []));
  if (tables.length === 0) return undefined;
  const message = `the plan reads other tables in place of ${listed(tables)}, as it would for a view or for another query`;
  return { cause: { code: 'needs-schema', message, next: PASS_SCHEMA } };
}
