import { assignmentsOf, relationsNamedBy } from '../hints/demands.js';
import { hintsInForce } from './own-hints.js';
import type { Pinning } from './pinning.js';
import { judgeOn, type PinnedHint } from './select.js';
import { writeHint } from './writing.js';

/** What the hints depend on, and what only a setting can ask for, unless the statement sets it already. */
export function settingsFor({ pair, all, needed }: Pinning): PinnedHint[] {
  const { after: view, explained, dialect } = pair;
  if (needed.length === 0) return [];
  const largest = all.reduce((most, { hint }) => Math.max(most, relationsNamedBy(hint.demand).length), 0);
  const own = (explained ? hintsInForce(explained, dialect) : []).flatMap(({ demand }) => assignmentsOf(demand));
  const wanted = dialect.settingsToPin?.(view.plan, largest) ?? [];
  return wanted
    .filter(({ name }) => !own.some((one) => one.name === name))
    .flatMap((assignment) => writeHint({ kind: 'setting', assignments: [assignment] }, undefined, dialect) ?? [])
    .map((hint) => ({ hint, outcome: judgeOn(view, hint, dialect) }));
}
