import { isKnownView } from '../catalog/index.js';
import { assignmentsOf, type Demand, relationsNamedBy } from '../hints/demands.js';
import { ignored, invalid } from '../hints/hint.js';
import { conflicts } from '../hints/rules/conflicts.js';
import { onRelations } from '../hints/rules/feasibility.js';
import { eachHint, onlyIf, type Rule, type RuleContext } from '../hints/rules/rule.js';
import { against } from '../hints/rules/statement-kind.js';
import { settingsInForce } from '../hints/session.js';
import { type SettingMark, switchAgainst } from '../hints/settings.js';
import { respelled } from '../hints/spelling.js';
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

/** What PostgreSQL's planner calls the subquery of an IN. */
const SUBLINK_NAME = /^ANY_subquery$/;

/** It compares a hint's names with the aliases of tables (CPlanHint.cpp), and has no word for anything else. */
const knowsOnlyTables: Rule = eachHint(({ demand }, context) => {
  for (const name of relationsNamedBy(demand)) {
    const what = otherThanTable(name, context);
    if (!what) continue;
    const message = `GPORCA knows ${what} "${name}" only by the tables inside it`;
    return ignored('not-a-table', message, {
      force: 'likely',
      next: 'name those tables, by the aliases that they have there',
    });
  }
  return undefined;
});

/** Undefined where any relation of this name may be a table. */
function otherThanTable(name: string, { statement, catalog }: RuleContext): string | undefined {
  const kinds = statement?.named.get(name)?.map((relation) => {
    if (relation.source === 'derived') return 'the subquery';
    if (relation.source === 'cte') return 'the CTE';
    return isKnownView(relation, catalog) ? 'the view' : undefined;
  });
  if (!kinds) return SUBLINK_NAME.test(name) ? 'the subquery' : undefined;
  return kinds.every(Boolean) ? kinds[0] : undefined;
}

/** The planner's switches that GPORCA has under a name of its own. */
const OWN_SWITCHES: Readonly<Record<string, string>> = {
  enable_seqscan: 'optimizer_enable_tablescan',
  enable_indexscan: 'optimizer_enable_indexscan',
  enable_indexonlyscan: 'optimizer_enable_indexonlyscan',
  enable_bitmapscan: 'optimizer_enable_bitmapscan',
  enable_nestloop: 'optimizer_enable_nljoin',
  enable_hashjoin: 'optimizer_enable_hashjoin',
  enable_mergejoin: 'optimizer_enable_mergejoin',
  enable_hashagg: 'optimizer_enable_hashagg',
  enable_sort: 'optimizer_enable_sort',
  enable_material: 'optimizer_enable_materialize',
};

/** The manual has this name, and the engine another. */
export const noSeqScanSwitch: Rule = eachHint((hint) => {
  const [name, own] = ['optimizer_enable_seqscan', 'optimizer_enable_tablescan'];
  if (assignmentsOf(hint.demand)[0]?.name !== name) return undefined;
  const fix = respelled(hint, name, own);
  return invalid('bad-setting', `there is no ${name}; GPORCA's switch is ${own}`, {
    fix,
    force: 'likely',
    manual: `names ${name}`,
  });
});

/** Such a hint still binds the planner after a fallback, so it is no fault. */
const lacksPlannerSwitches: Rule = eachHint((hint) => {
  const name = assignmentsOf(hint.demand)[0]?.name ?? '';
  const own = Object.hasOwn(OWN_SWITCHES, name) ? OWN_SWITCHES[name] : undefined;
  if (!own) return undefined;
  const message = `GPORCA made this plan and does not read ${name}; its own switch is ${own}`;
  return ignored('optimizer-ignores', message, { force: 'possible', fix: respelled(hint, name, own) });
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
  lacksPlannerSwitches,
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
