import { hintPlanLanguage } from '../hints/languages/hint-plan.js';
import { firstCommentOnly, marker, noInnerComment, secondCommentIsError } from '../hints/rules/comments.js';
import { sameLevel } from '../hints/rules/conflicts.js';
import {
  flatLeadingDropsOtherMethods,
  joinsFitOneTree,
  needsEquality,
  respectsOuterJoins,
  withinCollapseLimit,
} from '../hints/rules/feasibility.js';
import { nearStatementStart, notInView } from '../hints/rules/placement.js';
import { onlyIf, type Rule, syntax } from '../hints/rules/rule.js';
import { enabledBy, knownSettings } from '../hints/rules/settings.js';
import { needsVersion } from '../hints/rules/statement-kind.js';
import {
  namesAreAddressable,
  namesInStatement,
  namesOnOneLevel,
  noRepeatedName,
} from '../hints/rules/statement-names.js';
import { POSTGRES_SYNTAX } from '../sql/lexer.js';
import { type Dialect, isAtLeast, type Variant } from './dialect.js';
import * as shared from './pg-hint-plan.js';
import { loadedSetting, type ServerProfile } from './server.js';

const server: ServerProfile = {
  ...shared.SERVER,
  probes: [{ ask: 'SELECT version()', answer: /^PostgreSQL (?<version>\d+(?:\.\d+)?)/ }],
  analyze: 'EXPLAIN (ANALYZE true, BUFFERS true, COSTS true, FORMAT text)',
  advice: {
    setting: 'pg_plan_advice.advice',
    ask: loadedSetting('pg_plan_advice.advice'),
    absent: 'pg_plan_advice is not loaded on this connection',
  },
};

const onlyFirstComment = firstCommentOnly(() => 'statement');

export function postgres(variant: Variant): Dialect {
  const hasDisableIndex = isAtLeast(variant, 18);
  const keywords = {
    ...shared.GRAMMAR.keywords,
    ...(hasDisableIndex !== false && { DisableIndex: { kind: 'disable-index' } as const }),
  };
  const needs18 = needsVersion('18', 'DisableIndex hints', ({ kind }) => kind === 'disable-index');
  return {
    name: 'postgres',
    label: 'PostgreSQL',
    sql: POSTGRES_SYNTAX,
    language: hintPlanLanguage({ ...shared.GRAMMAR, engine: 'pg_hint_plan', keywords }),
    rules: [
      marker(),
      enabledBy('pg_hint_plan.enable_hint'),
      notInView,
      ...commentRules(variant),
      syntax,
      ...(hasDisableIndex === undefined ? [onlyIf('up to PostgreSQL 17', needs18)] : []),
      knownSettings(shared.SETTINGS),
      namesInStatement,
      noRepeatedName,
      namesAreAddressable,
      namesOnOneLevel,
      shared.lastScanWins,
      shared.lastLeadingWins,
      shared.lastOfOtherKindsWins,
      flatLeadingDropsOtherMethods,
      needsEquality(),
      joinsFitOneTree(sameLevel),
      respectsOuterJoins,
      withinCollapseLimit,
    ],
    naming: shared.NAMING,
    commentPlace: 'statement-start',
    wishes: [],
    alsoRuledOut: { index: 'index-only' },
    settingMarks: shared.PLANNER_MARKS,
    collectsStatistics: 'ANALYZE',
    settingsForJoinOf: shared.plannerSettingsFor,
    printsUnmarkedPlans: true,
    checklist: shared.CHECKLIST,
    server,
  };
}

/** From 17 on, pg_hint_plan finds its comment with a real lexer. */
function commentRules(variant: Variant): Rule[] {
  switch (isAtLeast(variant, 17)) {
    case true:
      return [secondCommentIsError, onlyIf('on some builds', noInnerComment)];
    case false:
      return [onlyFirstComment, nearStatementStart, noInnerComment];
    default:
      return [
        onlyIf('from PostgreSQL 17 on', secondCommentIsError, 'risk'),
        onlyFirstComment,
        onlyIf('up to PostgreSQL 16', nearStatementStart),
        onlyIf('up to PostgreSQL 16', noInnerComment),
      ];
  }
}
