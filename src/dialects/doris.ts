import { DORIS_WISHES, dorisLanguage } from '../hints/languages/doris.js';
import type { Naming } from '../hints/naming.js';
import { everyNameOnce } from '../hints/rules/block-names.js';
import { marker } from '../hints/rules/comments.js';
import { droppedOnJoins } from '../hints/rules/join-types.js';
import { consistentViewHints } from '../hints/rules/materialized-views.js';
import { respectsOuterJoins } from '../hints/rules/outer-joins.js';
import { inSelectList, joinWordsNeedBrackets } from '../hints/rules/placement.js';
import { leadingOverBrackets, oneLeadingInScope, writtenOrderOverLeading } from '../hints/rules/precedence.js';
import { foreignHints, syntax } from '../hints/rules/rule.js';
import { knownSettings } from '../hints/rules/settings.js';
import { isOff, isOn } from '../hints/settings.js';
import { MYSQL_SYNTAX } from '../sql/lexer.js';
import type { Dialect } from './dialect.js';
import { CHECKLIST, DETAILED_FORMS, distributesBy, NO_REWRITE } from './mysql-family.js';
import { QUERY_VERBS, type ServerProfile } from './server.js';

const server: ServerProfile = {
  wire: 'mysql',
  probes: [{ ask: 'SELECT @@version_comment', answer: /\bdoris\b\D*(?<version>\d+(?:\.\d+)+)?/i }],
  verbs: [...QUERY_VERBS, 'merge'],
  // Only the shape has aliases in its conditions; only the fragments show materialized views.
  explain: ({ demands, form }) => {
    const aboutViews = demands.some(({ kind }) => kind === 'materialized-view' || kind === 'setting');
    return (form ? form === 'doris-shape' : !aboutViews) ? 'EXPLAIN SHAPE PLAN' : 'EXPLAIN VERBOSE';
  },
};

const naming: Naming = {
  scope: 'block',
  tableNameWorks: true,
  seesThroughWrappers: true,
  joinsAcrossLevels: true,
  conditionsUseAliases: true,
};

export function doris(): Dialect {
  return {
    name: 'doris',
    label: 'Doris',
    sql: MYSQL_SYNTAX,
    language: dorisLanguage,
    rules: [
      marker(),
      joinWordsNeedBrackets(DORIS_WISHES, 'of older versions shows it in a comment'),
      foreignHints,
      inSelectList,
      syntax,
      knownSettings({
        disable_join_reorder: 'boolean',
        disable_colocate_plan: 'boolean',
        enable_materialized_view_rewrite: 'boolean',
        query_timeout: 'number',
        exec_mem_limit: 'other',
        parallel_pipeline_task_num: 'number',
        runtime_filter_mode: 'other',
      }),
      writtenOrderOverLeading,
      oneLeadingInScope,
      everyNameOnce(naming),
      leadingOverBrackets,
      consistentViewHints,
      droppedOnJoins({
        broadcast: ['right', 'right-semi', 'right-anti', 'full'],
        shuffle: ['cross', 'keyless'],
        skew: ['cross', 'keyless', 'full', 'semi', 'anti', 'right-semi', 'right-anti'],
      }),
      respectsOuterJoins,
    ],
    naming,
    commentPlace: 'after-keyword',
    wishes: DORIS_WISHES,
    alsoRuledOut: {},
    settingMarks: [
      { name: 'disable_colocate_plan', when: isOn, rulesOut: 'a colocated join', ...distributesBy('colocate') },
      { name: 'enable_materialized_view_rewrite', when: isOff, ...NO_REWRITE },
    ],
    detailedForms: DETAILED_FORMS,
    collectsStatistics: 'ANALYZE TABLE',
    server,
    estimatesScansUnfiltered: true,
    checklist: [
      ...CHECKLIST,
      'the Nereids planner made the plan: the old planner reads no LEADING and prints no Hint log',
    ],
  };
}
