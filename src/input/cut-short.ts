import type { ResultSet } from './framings/framing.js';
import type { Source } from './source.js';
import type { PlanText } from './types.js';

/** Lines that the server sets off with blank rows, and the most blank rows that each accounts for. */
const BLANK_ROWS: readonly (readonly [RegExp, number])[] = [
  [/^ *(?:PLAN FRAGMENT|PipelineDistributedPlan)/, 5],
  [/^ *(?:STREAM DATA SINK|TupleDescriptor|Tuples:|MaterializedView|Statistics|={3,} [A-Z])/, 2],
  [/^ *(?:Hint log:|Used:|ADVICE:|Query id:|RESOURCE GROUP:|PLAN COST)/, 1],
];

/** Doris's Hint log takes five rows, or four before it had a heading. People leave it out when they share a plan. */
const HINT_LOG_ROWS = [4, 5];
const DORIS_ROOT = /^ *(?:Physical|Logical)[A-Z]/;

/** A count this many times the rows of a plan that reaches its footer is the count of the query's own result. */
const OTHER_RESULT_RATIO = 100;
const LAST_FOOTER = /^ *Optimizer(?: status)?:/;

/** Compares the rows with the number that the client stated. */
export function cutShort(rows: Source, stated: ResultSet['stated'], hasLog: boolean): PlanText['cutShort'] {
  const { lines } = rows;
  const missing = (stated?.count ?? 0) - lines.length;
  if (!stated || missing <= 0) return undefined;
  if (!hasLog && HINT_LOG_ROWS.includes(missing) && DORIS_ROOT.test(lines[0] ?? '')) return undefined;
  if (missing > OTHER_RESULT_RATIO * lines.length && LAST_FOOTER.test(lines.at(-1) ?? '')) return undefined;
  if (missing <= lostBlankRows(lines)) return undefined;
  return { line: stated.line, reason: `the client counted ${stated.count} rows, but only ${lines.length} are here` };
}

/** A paste that drops blank rows drops them all. */
function lostBlankRows(lines: readonly string[]): number {
  if (lines.some((line) => line.trim() === '')) return 0;
  return lines.reduce((sum, line) => sum + (BLANK_ROWS.find(([pattern]) => pattern.test(line))?.[1] ?? 0), 0);
}
