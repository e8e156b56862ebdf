// The session variables that a profile lists, which are those that differ from their defaults.
import type { Plan } from '../../plan/types.js';
import { type ProfileSummary, plain } from './summary.js';

const DORIS_HEADING = /^Changed ?Session ?Variables/;
/** Up to 3.1 a table, and later JSON. */
const DORIS_VARIABLE =
  /^(?<inTable>\w+) \| (?<cell>[^|]*)\||"VarName": "(?<inJson>\w+)",\s+"CurrentValue": "(?<string>.*)"/gm;

export function dorisSettings(lines: readonly string[]): Pick<Plan, 'settings'> {
  const heading = lines.findIndex((line) => DORIS_HEADING.test(plain(line)));
  if (heading < 0) return {};
  const found = lines.slice(heading).map(plain).join('\n').matchAll(DORIS_VARIABLE);
  const pairs = Array.from(found, ({ groups = {} }) => [
    groups.inTable ?? groups.inJson,
    groups.cell?.trim() ?? groups.string,
  ]);
  // Doris takes the list before it analyzes the statement, which is when some versions apply SET_VAR.
  return { settings: { values: Object.fromEntries(pairs.filter(([name]) => name !== 'VarName')), afterHints: false } };
}

const STARROCKS_CHANGED =
  /"(?<name>\w+)":\{"defaultValue":(?:"(?:[^"\\]|\\.)*"|[^,]*),"actualValue":"?(?<value>(?<=")(?:[^"\\]|\\.)*|[^}]*)/g;
/** These few are listed whatever their values. The resource group is the one that was assigned, not the variable. */
const STARROCKS_ALWAYS = /\b(?!resource_group)(?<name>\w+)=(?<value>[^,]*)/g;

export function starrocksSettings({ fields }: ProfileSummary): Pick<Plan, 'settings'> {
  const [always = '', changed] = [fields.get('Variables')?.value, fields.get('NonDefaultSessionVariables')?.value];
  if (changed === undefined) return {};
  const found = [...always.matchAll(STARROCKS_ALWAYS), ...changed.matchAll(STARROCKS_CHANGED)];
  const values = Object.fromEntries(found.map(({ groups }) => [groups?.name, groups?.value]));
  return { settings: { values, afterHints: true } };
}
