import { addressesJoin, type Demand, relationsNamedBy } from '../hints/demands.js';
import { ignored } from '../hints/hint.js';
import { conflicts } from '../hints/rules/conflicts.js';
import { onRelations } from '../hints/rules/feasibility.js';
import { eachHint, onlyIf, type Rule } from '../hints/rules/rule.js';
import { against } from '../hints/rules/statement-kind.js';
import { settingsInForce } from '../hints/session.js';
import { type SettingMark, switchAgainst } from '../hints/settings.js';
import * as shared from './pg-hint-plan.js';

// What Cloudberry's default optimizer makes of pg_hint_plan's hints.

function makesGporcaFallBack(demand: Demand): boolean {
  return demand.kind === 'scan' && (demand.method === 'tid' || demand.regexp);
}

export const GPORCA_MARKS: readonly SettingMark[] = [
  shared.methodSwitch('optimizer_enable_tablescan', 'a seq scan', 'seq'),
  shared.methodSwitch('optimizer_enable_indexscan', 'an index scan', 'index'),
  shared.methodSwitch('optimizer_enable_indexonlyscan', 'an index-only scan', 'index-only'),
  shared.methodSwitch('optimizer_enable_bitmapscan', 'a bitmap scan', 'bitmap'),
  shared.methodSwitch('optimizer_enable_hashjoin', 'a hash join', 'hash'),
  shared.methodSwitch('optimizer_enable_mergejoin', 'a merge join', 'merge'),
  shared.methodSwitch('optimizer_enable_nljoin', 'a nested loop', 'nested-loop'),
  shared.switchedOff(
    'optimizer_enable_motion_broadcast',
    'a broadcast',
    (node) => node.kind === 'exchange' && node.movement === 'broadcast',
  ),
];

const lacksKind = against(
  ({ kind }) => kind === 'parallel' || kind === 'memoize',
  ignored('optimizer-ignores', 'Parallel and Memoize hints are not passed on to GPORCA'),
);

const firstLeadingWins = conflicts({
  kinds: ['join-order'],
  winner: 'first',
  arena: () => 'statement',
  when: ['same', 'nested', 'crossing'],
});

/** It matches a hint with the aliases of the tables under a join, and so has no word for a subquery. */
const knowsOnlyTables: Rule = eachHint(({ demand }, { statement }) => {
  const isSubquery = (name: string): boolean =>
    statement?.named.get(name)?.every(({ source }) => source === 'derived') ?? false;
  const name = addressesJoin(demand) ? relationsNamedBy(demand).find(isSubquery) : undefined;
  const message = `GPORCA knows the subquery "${name}" only by the tables inside it; name those`;
  return name === undefined ? undefined : ignored('not-a-table', message, { force: 'likely' });
});

/** GPORCA has merge joins for full joins alone, and no nested loop for these. */
const methodFitsJoin: Rule = onRelations(({ demand, keyword }, [first]) => {
  if (demand?.kind !== 'join-method' || demand.negated || !first) return undefined;
  const fullJoins = first.block.joins.filter(({ type }) => type === 'full').length;
  const lacksMerge = demand.method === 'merge' && fullJoins === 0;
  const lacksLoop = demand.method === 'nested-loop' && fullJoins > 0 && fullJoins === first.block.joins.length;
  if (!lacksMerge && !lacksLoop) return undefined;
  const limit = `${keyword} ${lacksMerge ? 'only to' : 'to any join but'} a full join`;
  return ignored('optimizer-ignores', `GPORCA applies ${limit}, and leaves this query to the Postgres planner`, {
    force: 'risk',
  });
});

/** Unlike the Postgres planner, it does not let a hint override its switches. */
const switchesBind: Rule = (hints, context) => {
  const settings = settingsInForce(hints, context.session);
  return eachHint(({ demand }) => {
    const name = switchAgainst(demand, GPORCA_MARKS, settings);
    if (!name) return undefined;
    const message = `${name} is off, so GPORCA finds no plan with this hint and falls back`;
    return ignored('setting-clash', message, { force: 'risk', explains: ['other-scan', 'other-method'] });
  })(hints, context);
};

/** For a plan that it made. */
export const GPORCA_RULES: readonly Rule[] = [
  lacksKind,
  against(makesGporcaFallBack, ignored('optimizer-ignores', 'GPORCA made this plan, and cannot apply this hint')),
  knowsOnlyTables,
  firstLeadingWins,
  switchesBind,
];

/** These two lists are for a query that either optimizer may plan. */
export const GPORCA_DOUBTS: readonly Rule[] = [lacksKind, knowsOnlyTables, firstLeadingWins].map((rule) =>
  onlyIf('under GPORCA', rule),
);

export const FALLBACK_RISKS: readonly Rule[] = [
  against(
    makesGporcaFallBack,
    ignored('optimizer-ignores', 'GPORCA cannot apply this hint, and leaves the query to the Postgres planner', {
      force: 'risk',
    }),
  ),
  methodFitsJoin,
  switchesBind,
];
