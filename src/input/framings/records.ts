import { HintcheckError } from '../../errors.js';
import { BARS, startsWithBar, unquoted, withoutRightEdge } from '../cells.js';
import { startsPlan } from '../forms.js';
import { COLUMN, isRuler, recordNumber, rowCount } from '../landmarks.js';
import { lineAt, type NumberedLines, nextFilled, numberAt, type Parsed, SourceBuilder, textAt } from '../source.js';
import { withoutBreakMark } from '../structured.js';
import { type ResultSet, withFooter } from './framing.js';
import { holdsPlan, peeker } from './opening.js';
import { tallCellAt } from './tall-cell.js';

const LABEL = new RegExp(`^ *(?:[${BARS}] )?${COLUMN}(?: [${BARS}](?: |$)|: ?|[|,]| |$)`);
/** psql's old-ascii style goes on with a wrapped value behind a semicolon. */
const WRAPPED_REST = /^ *(?:\| +)?; /;
const MOST_LINES_BETWEEN_RECORDS = 50;

function valueAfter(line: string, label: string): string {
  const value = line.slice(label.length);
  return startsWithBar(label.trimStart()) ? withoutRightEdge(value) : unquoted(value);
}

function labelledValue(source: NumberedLines, at: number): string {
  const line = lineAt(source, at);
  return valueAfter(line, LABEL.exec(line)?.[0] ?? '');
}

/** Records without numbers, as `\x` prints them with `-t`, `-A` or `--csv`, start where a plan does. */
function opensUnnumbered(source: NumberedLines, at: number, label: string): boolean {
  const first = labelledValue(source, at).trimEnd();
  if (first === '' || first.startsWith(' ')) return false;
  const second = nextFilled(source, at + 1);
  const next = isRuler(textAt(source, second)) ? nextFilled(source, second + 1) : second;
  const rest = peeker(source, next, (index) => valueAfter(lineAt(source, index), label));
  return holdsPlan((nth) => (nth === 0 ? first : rest(nth - 1)));
}

/** One record a row: psql's expanded display and mysql's `\G`, which has no labels under `-N`. */
export function readRecords(source: NumberedLines, start: number): Parsed<ResultSet> | undefined {
  const numbered = recordNumber(textAt(source, start)) !== undefined;
  const first = numbered ? nextFilled(source, start + 1) : start;
  const unlabelled = numbered && startsPlan(textAt(source, first), '') ? '' : undefined;
  const label = LABEL.exec(lineAt(source, first))?.[0] ?? unlabelled;
  if (label === undefined || !(numbered || opensUnnumbered(source, first, label))) return undefined;
  return (numbered ? readOnlyRecord(source, first, label) : undefined) ?? readRows(source, start, label, numbered);
}

/** A whole plan in one value, which mysql counts as one row. */
function readOnlyRecord(source: NumberedLines, first: number, label: string): Parsed<ResultSet> | undefined {
  if (!label.endsWith(': ')) return undefined;
  const { value: rows, end } = tallCellAt(source, first, labelledValue(source, first));
  return rowCount(textAt(source, nextFilled(source, end))) === 1 ? withFooter(source, end, { rows }) : undefined;
}

function readRows(source: NumberedLines, start: number, label: string, numbered: boolean): Parsed<ResultSet> {
  const rows = new SourceBuilder();
  let stated: ResultSet['stated'];
  let valueGoesOn = false;
  let end = start;
  for (let at = start; at < source.lines.length; at = nextFilled(source, at + 1)) {
    const line = lineAt(source, at);
    const count = recordNumber(line.trim());
    if (count !== undefined) {
      if (count <= (stated?.count ?? 0)) break;
      stated = { count, line: numberAt(source, at) };
    } else if (valueGoesOn || LABEL.test(line) || (label === '' && stated?.line === numberAt(source, end - 1))) {
      if (!numbered && !valueGoesOn && rows.lines.at(-1) && opensAnother(source, at, label)) break;
      const value: string = valueGoesOn ? valueAfter(line, label) : labelledValue(source, at);
      valueGoesOn = withoutBreakMark(value) !== value;
      rows.add(value, numberAt(source, at));
    } else if (WRAPPED_REST.test(line) && rows.lines.length > 0) {
      rows.lines.push(rows.lines.pop() + valueAfter(line, label));
    } else if (!isRuler(line.trim())) {
      if (stated) refuseIfInterrupted(source, at, stated.count + 1);
      break;
    }
    end = at + 1;
  }
  return withFooter(source, end, { rows, stated });
}

/** To stop at a line between two records would make two plans of one. */
function refuseIfInterrupted(source: NumberedLines, at: number, nextRecord: number): void {
  const ahead = source.lines.slice(at, at + MOST_LINES_BETWEEN_RECORDS).map((line) => recordNumber(line.trim()));
  if (ahead.find((number) => number !== undefined) !== nextRecord) return;
  const message = 'this line belongs to no record, as when a terminal wraps lines; save the output to a file instead';
  throw new HintcheckError('not-a-plan', message, { line: numberAt(source, at) });
}

function opensAnother(source: NumberedLines, at: number, label: string): boolean {
  return opensUnnumbered(source, at, label) && !labelledValue(source, at).startsWith('->');
}
