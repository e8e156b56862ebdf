import type { Variables } from '../hints/settings.js';
import type { DialectName } from '../plan/types.js';
import { DORIS_VARIABLES } from './variables/doris.js';
import { STARROCKS_VARIABLES } from './variables/starrocks.js';

/** Hint syntax that only some engines read. The first match decides. */
const SQL_MARKS: readonly (readonly [RegExp, readonly DialectName[]])[] = [
  [/\/\*\+\s*HINT\b|\bpg_hint_plan_enable_hint\b/i, ['hologres']],
  [/\bjoin\s*\[\s*(?:bucket|colocate|unreorder|skew)\b|\bSET_USER_VARIABLE\s*\(|\[_[A-Z_]{4,14}_\]/i, ['starrocks']],
  [
    /\bleading\s*\([^()]{0,4000}(?:\{|\s(?:shuffle|broadcast)\s)|\b(?:NO_)?USE_(?:CBO_RULE|MV)\s*\(|\/\*\+\s*(?:ordered|preaggopen)\b/i,
    ['doris'],
  ],
  [/\bjoin\s*[[【［]|\bSET_VAR\s*[(（]/i, ['doris', 'starrocks']],
  [/\bSet\s*\(\s*optimizer/i, ['cloudberry']],
  [
    /\b(?:\w{3,12}Scan(?:Regexp)?|(?:No)?(?:NestLoop|HashJoin|MergeJoin|Memoize)|DisableIndex|Parallel)\s*\(/i,
    ['postgres', 'cloudberry'],
  ],
];

const SET_VAR = /\bSET_VAR\s*\([^()]{0,4000}/gi;
const VARIABLE = /\b\w+(?=['"`]?\s*=)/g;

/** The engines that the SQL's hints seem to be written for, likeliest first; none where it does not show. */
export function dialectsOfSql(sql: string): readonly DialectName[] {
  const engines = SQL_MARKS.find(([mark]) => mark.test(sql))?.[1] ?? [];
  return engines.includes('doris') && engines.includes('starrocks') ? (ownerOfVariables(sql) ?? engines) : engines;
}

/** The one engine that has all the variables which the hints set. */
function ownerOfVariables(sql: string): readonly DialectName[] | undefined {
  const names = Array.from(sql.matchAll(SET_VAR), ([list]) => list.toLowerCase().match(VARIABLE) ?? []).flat();
  const lacks = ({ types }: Variables): boolean => names.some((name) => !types().has(name));
  if (lacks(DORIS_VARIABLES) === lacks(STARROCKS_VARIABLES)) return undefined;
  return [lacks(DORIS_VARIABLES) ? 'starrocks' : 'doris'];
}
