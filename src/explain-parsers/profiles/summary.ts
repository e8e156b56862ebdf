// The top of a query profile, which Doris and StarRocks lay out alike: the statement, the version and the times.
import type { Plan } from '../../plan/types.js';
import { millisecondsIn } from '../mpp-values.js';
import type { PlanText } from '../plan-text.js';

export interface ProfileSummary {
  /** Each `- Name: value` ahead of the first fragment, with its index among the lines. */
  readonly fields: ReadonlyMap<string, { readonly value: string; readonly at: number }>;
  /** Its first line is padded to the column in which it stands. */
  readonly statement?: { readonly sql: string; readonly line: number };
  /** The index of the first line after the statement. */
  readonly rest: number;
}

const SUMMARY = /(?:^|[\s"])Summary:?\s*$/;
const FIRST_FIELD = /^\s*-\s+(?<engine>Query|Profile)\s+ID:/;
const FIELD = /^- (?<name>[A-Z][\w ]*): ?(?<value>.*)/;
const STATEMENT = /^(?<indent>\s*)-\s+Sql\s+Statement:/;
const SECTION = /^\s*(?:Execution\s+(?:Summary|Profile\b.*)|Planner|Execution):/;
export const FRAGMENT: RegExp = /^\s*Fragment\s+\d+:/;

/** `Query` for StarRocks and `Profile` for Doris, if a profile starts on the line at `at`. */
export function profileOpenedAt(lines: readonly string[], at: number): string | undefined {
  const line = lines[at] ?? '';
  return line.includes('Summary') && SUMMARY.test(line)
    ? FIRST_FIELD.exec(lines[at + 1] ?? '')?.groups?.engine
    : undefined;
}

/** Without its indentation. Doris's web page doubles every blank. */
export function plain(line: string): string {
  return line.trim().replace(/\s{2,}/g, ' ');
}

export function summaryOf({ lines, numbers }: PlanText): ProfileSummary {
  const fields = new Map<string, { value: string; at: number }>();
  let [statement, rest]: [ProfileSummary['statement'], number] = [undefined, 0];
  for (let at = 0; at < lines.length && !FRAGMENT.test(lines[at] as string); at++) {
    const opening: RegExpExecArray | null = statement ? null : STATEMENT.exec(lines[at] as string);
    if (opening) {
      rest = statementEnd(lines, at, opening.groups?.indent ?? '');
      const sql = lines.slice(at, rest).join('\n').slice(opening[0].length).trimEnd();
      statement = { sql: ' '.repeat(opening[0].length) + sql, line: numbers[at] ?? 0 };
      at = rest - 1;
      continue;
    }
    const { name, value = '' } = FIELD.exec(plain(lines[at] as string))?.groups ?? {};
    if (name !== undefined && !fields.has(name)) fields.set(name, { value, at });
  }
  return { fields, statement, rest };
}

/** The statement's own lines are printed as they are, up to the next field or section. */
function statementEnd(lines: readonly string[], start: number, indent: string): number {
  const isNext = (line: string): boolean =>
    SECTION.test(line) || (line.startsWith(`${indent}-`) && FIELD.test(plain(line)));
  let end = start + 1;
  while (end < lines.length && !isNext(lines[end] as string)) end++;
  return end;
}

/** `version` has the groups `major` and `minor`. A build from source prints a commit in their place. */
export function runOf(
  { fields }: ProfileSummary,
  field: string,
  version: RegExp,
): Pick<Plan, 'versions' | 'totalTimeMs'> {
  const { major, minor } = version.exec(fields.get(field)?.value ?? '')?.groups ?? {};
  const release = Number(major) + Math.min(Number(minor), 9) / 10;
  const total = fields.get('Total')?.value;
  return {
    ...(release > 0 && { versions: { from: release, upTo: release } }),
    ...(total !== undefined && /^\d/.test(total) && { totalTimeMs: millisecondsIn(total) }),
  };
}

/** `pattern` matches the line that has the planning's `time`, somewhere between the statement and the first fragment. */
export function planningOf({ lines, numbers }: PlanText, from: number, pattern: RegExp): Pick<Plan, 'phases'> {
  for (let at = from; at < lines.length && !FRAGMENT.test(lines[at] as string); at++) {
    const time = pattern.exec(plain(lines[at] as string))?.groups?.time;
    if (time) return { phases: [{ kind: 'planning', ms: millisecondsIn(time), line: numbers[at] ?? 0 }] };
  }
  return {};
}
