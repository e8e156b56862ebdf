import { changesBetweenPlans, changesByOperator } from '../diff/changes.js';
import type { BoundPlan } from '../load/bound-plan.js';
import { isQuery } from '../load/statement.js';
import type { Decision } from '../plan/decisions.js';
import type { Warning } from '../results.js';
import { gapsOf } from './gaps.js';
import type { Pinning } from './pinning.js';
import type { PinnedHint } from './select.js';

const NO_QUERY: Warning = {
  code: 'cannot-express',
  message: 'the statement holds no query to put the hints in; for an EXECUTE, give its PREPARE',
  input: 'sql',
};

export function warningsOn(pinning: Pinning, settings: readonly PinnedHint[]): Warning[] {
  const { pair, all, needed, kept } = pinning;
  const { after: view, before: from, explained, dialect } = pair;
  return [
    ...pair.warnings,
    ...(explained?.input === 'sql' && !isQuery(explained) ? [NO_QUERY] : []),
    ...namesUnsure(pinning),
    ...onlyPermitted(needed),
    ...pinning.warnings,
    ...gapsOf(view, [...all, ...kept, ...settings], dialect, from && differsFrom(from, view)),
  ];
}

function differsFrom(from: BoundPlan, view: BoundPlan): (decision: Decision) => boolean {
  const changesAt = changesByOperator(view, changesBetweenPlans(from, view), 'after');
  return ({ kind, nodes }) =>
    changesAt(nodes).some((change) => (change.kind === 'join-order' ? 'build-side' : change.kind) === kind);
}

function namesUnsure({ pair: { after, dialect }, needed }: Pinning): Warning[] {
  if (after.statement || after.binder.printsAliases || dialect.naming.tableNameWorks || needed.length === 0) return [];
  const message = `a ${dialect.label} plan names tables only: where the query has aliases or subqueries, pass --sql to get its own names`;
  return [{ code: 'cannot-express', message }];
}

function onlyPermitted(pinned: readonly PinnedHint[]): Warning[] {
  return pinned
    .filter(({ hint: { demand } }) => demand.kind === 'memoize' && !demand.negated)
    .map(({ hint }) => ({
      code: 'cannot-express',
      message: `${hint.text} only permits the cache; the planner decides by cost`,
    }));
}
