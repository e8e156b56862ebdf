import type { Demand } from '../hints/demands.js';
import { ignored } from '../hints/hint.js';
import { hintPlanLanguage } from '../hints/languages/hint-plan.js';
import { firstCommentOnly, marker, noInnerComment, plainBlanks } from '../hints/rules/comments.js';
import { conflicts, sameLevel } from '../hints/rules/conflicts.js';
import { methodFitsGporca, needsEquality } from '../hints/rules/feasibility.js';
import { joinsFitOneTree } from '../hints/rules/one-tree.js';
import { respectsOuterJoins, swapNeedsEquality } from '../hints/rules/outer-joins.js';
import { nearStatementStart, notInView } from '../hints/rules/placement.js';
import { onlyIf, type Rule, syntax } from '../hints/rules/rule.js';
import { enabledBy, knownSettings, switchesBindGporca, whileOff } from '../hints/rules/settings.js';
import { against, notOnExecute } from '../hints/rules/statement-kind.js';
import {
  namesAreAddressable,
  namesInStatement,
  namesOnOneLevel,
  noRepeatedName,
} from '../hints/rules/statement-names.js';
import { isOff, type SettingMark } from '../hints/settings.js';
import type { Cause } from '../hints/types.js';
import type { Optimizer } from '../plan/types.js';
import { POSTGRES_SYNTAX } from '../sql/lexer.js';
import type { Dialect, Variant } from './dialect.js';
import * as shared from './pg-hint-plan.js';
import type { ServerProfile } from './server.js';

const server: ServerProfile = {
  ...shared.SERVER,
  probes: [{ ask: 'SELECT version()', answer: /\b(?:Cloudberry|Greenplum)\D{1,20}(?<version>\d+(?:\.\d+)*)/ }],
  analyze: 'EXPLAIN (ANALYZE true, COSTS true, FORMAT text)',
  logSettings: { ...shared.SERVER.logSettings, optimizer_trace_fallback: 'on' },
};

const NO_MOTION_HINTS: Cause = { code: 'unknown-keyword', message: 'Cloudberry has no hints for Motions' };

const language = hintPlanLanguage({
  ...shared.GRAMMAR,
  engine: 'Cloudberry',
  lacks: new Map(
    ['broadcast', 'nobroadcast', 'gather', 'nogather', 'redistribute'].map((word) => [word, NO_MOTION_HINTS]),
  ),
  manual: {
    halfNestedLeading: 'writes a nested Leading without them',
    bareSetting: 'writes name=value in a hint comment',
  },
});

function makesGporcaFallBack(demand: Demand): boolean {
  return demand.kind === 'scan' && (demand.method === 'tid' || demand.regexp);
}

const GPORCA_MARKS: readonly SettingMark[] = [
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

const gporcaLacksKind = against(
  ({ kind }) => kind === 'parallel' || kind === 'memoize',
  ignored('optimizer-ignores', 'Parallel and Memoize hints are not passed on to GPORCA'),
);

const firstLeadingWins = conflicts({
  kinds: ['join-order'],
  winner: 'first',
  arena: () => 'statement',
  when: ['same', 'nested', 'crossing'],
});

const plannerLacksRows = against(
  ({ kind }) => kind === 'rows',
  ignored('optimizer-ignores', 'only GPORCA applies Rows, and this query goes to the Postgres planner'),
);

const PLANNER_RULES: readonly Rule[] = [namesOnOneLevel, shared.lastScanWins, shared.lastLeadingWins];

const OPTIMIZER_RULES: Readonly<Record<Optimizer | 'unknown', readonly Rule[]>> = {
  gporca: [
    gporcaLacksKind,
    against(makesGporcaFallBack, ignored('optimizer-ignores', 'GPORCA made this plan, and cannot apply this hint')),
    firstLeadingWins,
    switchesBindGporca(GPORCA_MARKS),
  ],
  planner: [plannerLacksRows, ...PLANNER_RULES],
  unknown: [
    whileOff('optimizer', plannerLacksRows),
    ...[gporcaLacksKind, firstLeadingWins].map((rule) => onlyIf('under GPORCA', rule)),
    ...PLANNER_RULES.map((rule) => onlyIf('under the Postgres planner', rule)),
    against(
      makesGporcaFallBack,
      ignored('optimizer-ignores', 'GPORCA cannot apply this hint, and leaves the query to the Postgres planner', {
        force: 'risk',
      }),
    ),
    methodFitsGporca,
    switchesBindGporca(GPORCA_MARKS),
  ],
};

const OPTIMIZER_SWITCH: SettingMark = {
  name: 'optimizer',
  when: isOff,
  rulesOut: 'a plan by GPORCA',
  offends: (node, { plan }) => node === plan.root && plan.optimizer?.name === 'gporca',
  appliesTo: ({ plan }) => plan.optimizer !== undefined,
};

/** Each optimizer has switches of its own, which say nothing about the other's plan. */
const MARKS: Readonly<Record<Optimizer, readonly SettingMark[]>> = {
  gporca: GPORCA_MARKS,
  planner: shared.PLANNER_MARKS,
};

export function cloudberry({ optimizer }: Variant): Dialect {
  const switches = Object.fromEntries(
    [...GPORCA_MARKS, OPTIMIZER_SWITCH].map(({ name }) => [name, 'boolean' as const]),
  );
  return {
    name: 'cloudberry',
    label: 'Cloudberry',
    sql: POSTGRES_SYNTAX,
    language,
    rules: [
      marker('writes a hint comment without the plus'),
      enabledBy('pg_hint_plan.enable_hint'),
      notInView(),
      notOnExecute,
      firstCommentOnly(() => 'statement'),
      nearStatementStart,
      noInnerComment,
      plainBlanks,
      syntax,
      shared.lastSettingWins,
      knownSettings({ ...shared.SETTINGS, ...switches }),
      namesInStatement,
      noRepeatedName,
      namesAreAddressable,
      ...OPTIMIZER_RULES[optimizer ?? 'unknown'],
      shared.lastOfOtherKindsWins,
      needsEquality('shows HashJoin on a join without a condition'),
      joinsFitOneTree(sameLevel),
      respectsOuterJoins,
      swapNeedsEquality,
    ],
    naming: { ...shared.NAMING, joinsAcrossLevels: optimizer !== 'planner' },
    commentPlace: 'statement-start',
    wishes: [],
    alsoRuledOut: optimizer === 'gporca' ? {} : { index: 'index-only' },
    settingMarks: [OPTIMIZER_SWITCH, ...(optimizer ? MARKS[optimizer] : [])],
    settingsToPin: (_, relations) =>
      optimizer === 'planner' ? [{ name: 'optimizer', value: 'off' }, ...shared.joinSettingsFor(relations)] : [],
    logOf: optimizer === 'gporca' ? 'gporca' : 'pg_hint_plan',
    collectsStatistics: 'ANALYZE',
    countsRowsPerSegment: true,
    manualErrors: {
      switchesBeatHints: 'says that a setting which disables a method beats a hint for it',
      outerJoinsKeepNesting: "says that outer joins must keep the statement's nesting",
    },
    checklist: shared.CHECKLIST,
    server,
  };
}
