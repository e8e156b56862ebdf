import { BARS, startsWithBar, unquoted, withoutRightEdge } from '../cells.js';
import { startsPlan } from '../forms.js';
import { COLUMN, isRuler, recordNumber } from '../landmarks.js';
import { type Found, lineAt, nextFilled, numberAt, type Source, SourceBuilder, textAt } from '../source.js';
import { withoutBreakMark } from '../structured.js';
import { type ResultSet, withFooter } from './framing.js';
import { holdsPlan, peeker } from './opening.js';

const LABEL = new RegExp(`^ *(?:[${BARS}] )?${COLUMN}(?: [${BARS}](?: |$)|: ?|[|,]| |$)`);

function valueAfter(line: string, label: string): string {
  const value = line.slice(label.length);
  return startsWithBar(label.trimStart()) ? withoutRightEdge(value) : unquoted(value);
}

function labelledValue(source: Source, at: number): string {
  const line = lineAt(source, at);
  return valueAfter(line, LABEL.exec(line)?.[0] ?? '');
}

/** Records without numbers, as `\x` prints them with `-t`, `-A` or `--csv`, start where a plan does. */
function opensUnnumbered(source: Source, at: number, label: string): boolean {
  const second = nextFilled(source, at + 1);
  const next = isRuler(textAt(source, second)) ? nextFilled(source, second + 1) : second;
  const rest = peeker(source, next, (index) => valueAfter(lineAt(source, index), label));
  const first = labelledValue(source, at).trimEnd();
  return !first.startsWith(' ') && holdsPlan((nth) => (nth === 0 ? first : rest(nth - 1)));
}

/** One record a row: psql's expanded display and mysql's `\G`, which has no labels under `-N`. */
export function readRecords(source: Source, start: number): Found<ResultSet> | undefined {
  const numbered = recordNumber(textAt(source, start)) !== undefined;
  const first = numbered ? nextFilled(source, start + 1) : start;
  const unlabelled = numbered && startsPlan(textAt(source, first), '') ? '' : undefined;
  const label = LABEL.exec(lineAt(source, first))?.[0] ?? unlabelled;
  if (label === undefined || !(numbered || opensUnnumbered(source, first, label))) return undefined;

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
    } else if (!isRuler(line.trim())) break;
    end = at + 1;
  }
  return withFooter(source, end, { rows, stated });
}

function opensAnother(source: Source, at: number, label: string): boolean {
  return opensUnnumbered(source, at, label) && !labelledValue(source, at).startsWith('->');
}
