import type { DialectName } from '../plan/types.js';

/** Hint syntax that only some engines read. The first match decides. */
const SQL_MARKS: readonly (readonly [RegExp, readonly DialectName[]])[] = [
  [/\/\*\+\s*HINT\b|\bpg_hint_plan_enable_hint\b/i, ['hologres']],
  [/\bjoin\s*\[\s*(?:bucket|colocate|unreorder|skew)\b|\bSET_USER_VARIABLE\s*\(|\[_[A-Z_]{4,14}_\]/i, ['starrocks']],
  [
    /\bleading\s*\([^()]{0,4000}(?:\{|\s(?:shuffle|broadcast)\s)|\b(?:NO_)?USE_(?:CBO_RULE|MV)\s*\(|\/\*\+\s*ordered\b/i,
    ['doris'],
  ],
  [/\bjoin\s*\[|\bSET_VAR\s*\(/i, ['doris', 'starrocks']],
  [/\bSet\s*\(\s*optimizer/i, ['cloudberry']],
  [
    /\b(?:\w{3,12}Scan(?:Regexp)?|(?:No)?(?:NestLoop|HashJoin|MergeJoin|Memoize)|DisableIndex|Parallel)\s*\(/i,
    ['postgres', 'cloudberry'],
  ],
];

/** The engines that the SQL's hints seem to be written for, likeliest first; none where it does not show. */
export function dialectsOfSql(sql: string): readonly DialectName[] {
  return SQL_MARKS.find(([mark]) => mark.test(sql))?.[1] ?? [];
}
