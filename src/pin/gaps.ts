import { unique } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import { decidedBy } from '../judge/kinds/index.js';
import type { BoundPlan } from '../load/bound-plan.js';
import type { Decision, DecisionKind } from '../plan/decisions.js';
import { subjectOf } from '../plan/keys.js';
import type { Warning } from '../results.js';
import { listed } from '../words.js';
import { decisionsAskedBy, type PinnedHint } from './select.js';
import { ordersJoins } from './writing.js';

const WHAT: Readonly<Partial<Record<DecisionKind, string>>> = {
  'build-side': 'the join order and sides of',
  'join-method': 'the join method of',
  movement: 'the data movement of',
  scan: 'the scan of',
  parallel: 'the parallel workers of',
  aggregation: 'the aggregation stages of',
};

/** What an optimizer does where it has no choice, which no hint needs to ask for. */
function isPlain(decision: Decision, isKindHinted: boolean): boolean {
  if (decision.kind === 'scan')
    return decision.choices.every(
      ({ method, indexes }) => method === 'none' || method === 'cte' || (method === 'seq' && !indexes && !isKindHinted),
    );
  // The stages follow from where the rows are, which the joins and scans settle.
  if (decision.kind === 'aggregation') return true;
  if (isKindHinted) return false;
  return decision.kind === 'join-method' && !decision.choices.includes('merge');
}

/** The plan's decisions that none of the hints asks for. `only` narrows them to those that differ from another plan. */
export function gapsOf(
  view: BoundPlan,
  pinned: readonly PinnedHint[],
  dialect: Dialect,
  only?: (decision: Decision) => boolean,
): Warning[] {
  const covered = new Set(pinned.flatMap((one) => decisionsAskedBy(one, view)));
  const hinted = new Set(pinned.flatMap(({ hint }) => decidedBy(hint.demand)));
  const matters = only ?? ((decision: Decision) => !isPlain(decision, hinted.has(decision.kind)));
  const open = view
    .decisions()
    .filter(
      (decision) =>
        matters(decision) && !decision.nodes.some((node) => covered.has(`${decision.kind} ${view.idOf(node)}`)),
    );
  return Object.entries(WHAT).flatMap(([kind, what]): Warning[] => {
    const gaps = open.filter((decision) => decision.kind === kind);
    if (gaps.length === 0) return [];
    const subjects = listed(unique(gaps.map(({ key }) => subjectOf(key))));
    const message = `no ${dialect.label} hint asks for ${what} ${subjects}${adviceOn(kind, view, dialect)}`;
    return [{ code: 'cannot-express', message, input: 'plan', line: gaps[0]?.nodes[0]?.line }];
  });
}

function adviceOn(kind: string, view: BoundPlan, dialect: Dialect): string {
  if (kind !== 'build-side') return '';
  if (!view.statement) return '; with --sql, more of the relations can be named';
  return ordersJoins(dialect) ? '' : '; a hint there could freeze another order';
}
