import type { Dialect } from '../dialects/index.js';
import { changesBetweenPlans, changesByOperator } from '../diff/changes.js';
import { assignmentsOf, type Demand, relationsNamedBy } from '../hints/demands.js';
import type { BoundPlan } from '../load/bound-plan.js';
import { readOne } from '../load/captures.js';
import { bindPair, enginesOf, type LoadedPair } from '../load/index.js';
import { isQuery } from '../load/statement.js';
import type { Decision } from '../plan/decisions.js';
import type { Warning } from '../results.js';
import { pinAdvice } from './advice.js';
import { gapsOf } from './gaps.js';
import { textOf } from './infer.js';
import { soleComment, standingSettings, withHints } from './place.js';
import { hintsFor, type PinnedHint } from './select.js';
import type { PinInput, PinResult } from './types.js';

const NO_QUERY: Warning = {
  code: 'cannot-express',
  message: 'the statement holds no query to put the hints in; for an EXECUTE, give its PREPARE',
  input: 'sql',
};

/** The hints that ask for a plan, in the engine's own syntax and, with the SQL, in their place. */
export function pin(input: PinInput): PinResult {
  const sources = {
    after: readOne('plan', input.plan),
    before: input.from === undefined ? undefined : readOne('from', input.from),
  };
  const pair = bindPair(sources, enginesOf(sources, input)[0], input);
  const { dialect, before: from, after: view, explained, warnings, incomplete } = pair;
  // Hints for half a plan would ask for another plan.
  if (incomplete) return { dialect: dialect.name, hints: [], warnings, incomplete };
  if (input.as === 'advice') return pinAdvice(pair);

  const all = hintsFor(view, dialect, from);
  const pinned = all.filter(({ against }) => against?.status !== 'holds');
  const settings = pinned.length > 0 ? settingsFor(all, pair) : [];
  const hints = [...pinned.map(({ hint }) => hint), ...settings];
  const comment = soleComment(hints, dialect);
  return {
    dialect: dialect.name,
    hints: [...pinned.map((one) => textOf(one, dialect)), ...settings.map(({ text }) => text)],
    ...(comment && { comment }),
    ...(explained?.input === 'sql' && isQuery(explained) && { sql: withHints(explained, hints, dialect) }),
    warnings: [
      ...warnings,
      ...(explained?.input === 'sql' && !isQuery(explained) ? [NO_QUERY] : []),
      ...namesUnsure(view, pinned, dialect),
      ...onlyPermitted(pinned),
      ...gapsOf(view, all, dialect, from && differsFrom(from, view)),
    ],
  };
}

/** What the hints depend on, unless the statement sets it already. */
function settingsFor(
  pinned: readonly PinnedHint[],
  { after, explained, dialect }: LoadedPair,
): { text: string; demand: Demand }[] {
  const largest = pinned.reduce((most, { hint }) => Math.max(most, relationsNamedBy(hint.demand).length), 0);
  const own = (explained ? standingSettings(explained, dialect) : []).flatMap(({ demand }) => assignmentsOf(demand));
  const needed =
    dialect.settingsToPin?.(after.plan, largest).filter(({ name }) => !own.some((one) => one.name === name)) ?? [];
  return needed.flatMap((assignment) => {
    const demand: Demand = { kind: 'setting', assignments: [assignment] };
    const text = dialect.language.print(demand);
    return text === undefined ? [] : [{ text, demand }];
  });
}

function differsFrom(from: BoundPlan, view: BoundPlan): (decision: Decision) => boolean {
  const changesAt = changesByOperator(view, changesBetweenPlans(from, view), 'after');
  return ({ kind, nodes }) =>
    changesAt(nodes).some((change) => (change.kind === 'join-order' ? 'build-side' : change.kind) === kind);
}

function namesUnsure(
  { statement, binder }: BoundPlan,
  pinned: readonly PinnedHint[],
  { naming, label }: Dialect,
): Warning[] {
  if (statement || binder.printsAliases || naming.tableNameWorks || pinned.length === 0) return [];
  return [
    {
      code: 'cannot-express',
      message: `a ${label} plan names tables only: where the query has aliases or subqueries, pass --sql to get its own names`,
    },
  ];
}

function onlyPermitted(pinned: readonly PinnedHint[]): Warning[] {
  return pinned
    .filter(({ hint: { demand } }) => demand.kind === 'memoize' && !demand.negated)
    .map(({ hint }) => ({
      code: 'cannot-express',
      message: `${hint.text} only permits the cache; the planner decides by cost`,
    }));
}
