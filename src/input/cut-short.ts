import type { PlanText } from '../explain-parsers/plan-text.js';
import type { ResultSet } from './framings/framing.js';
import type { NumberedLines } from './source.js';

/** Lines that the server sets off with blank rows, and the most blank rows that each accounts for. */
const BLANK_ROWS: readonly (readonly [RegExp, number])[] = [
  [/^ *(?:PLAN FRAGMENT|PipelineDistributedPlan)/, 5],
  [/^ *(?:STREAM DATA SINK|TupleDescriptor|Tuples:|MaterializedView|Statistics|={3,} [A-Z])/, 2],
  [/^ *(?:Hint log:|Used:|ADVICE:|Query id:|RESOURCE GROUP:|PLAN COST)/, 1],
];

/** Doris's Hint log takes five rows, or four before it had a heading. People leave it out when they share a plan. */
const HINT_LOG_ROWS = [4, 5];
const DORIS_ROOT = /^ *(?:Physical|Logical)[A-Z]/;
/** Only these take any number of inputs. Without them, a cut leaves an operator that lacks one. */
const DORIS_SET_OPERATION = /Physical(?:Union|Intersect|Except)/;

/** A count this many times the rows of a plan that reaches its footer is the count of the query's own result. */
const OTHER_RESULT_RATIO = 100;
const LAST_FOOTER = /^ *Optimizer(?: status)?:/;

/** Compares the rows with the number that the client stated. */
export function cutShort(rows: NumberedLines, stated: ResultSet['stated'], hasLog: boolean): PlanText['cutShort'] {
  const { lines } = rows;
  const missing = (stated?.count ?? 0) - lines.length;
  if (!stated || missing <= 0) return undefined;
  if (!hasLog && lacksOnlyHintLog(lines, missing)) return undefined;
  if (missing > OTHER_RESULT_RATIO * lines.length && LAST_FOOTER.test(lines.at(-1) ?? '')) return undefined;
  if (missing <= lostBlankRows(lines)) return undefined;
  return { line: stated.line, reason: `the client counted ${stated.count} rows, but only ${lines.length} are here` };
}

function lacksOnlyHintLog(lines: readonly string[], missing: number): boolean {
  const isDoris = DORIS_ROOT.test(lines[0] ?? '');
  return isDoris && HINT_LOG_ROWS.includes(missing) && !lines.some((line) => DORIS_SET_OPERATION.test(line));
}

/** A paste that drops blank rows drops them all. */
function lostBlankRows(lines: readonly string[]): number {
  if (lines.some((line) => line.trim() === '')) return 0;
  return lines.reduce((sum, line) => sum + (BLANK_ROWS.find(([pattern]) => pattern.test(line))?.[1] ?? 0), 0);
}
