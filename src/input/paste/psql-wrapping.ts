import { BARS, endsWithBar } from '../cells.js';
import { isElision, isHeader, rowCount } from '../landmarks.js';
import { indentOf, lineAt, type NumberedLines, nextFilled, numberAt, SourceBuilder, textAt } from '../source.js';
import type { PasteStage } from './stage.js';
import { widthOf } from './width.js';

const BREAK = new RegExp(`[.…][${BARS}]?$`);
const RESUMPTION = new RegExp(`^ *(?:[${BARS}] *){0,2}[.…](?![${BARS}]?$)`);
/** A terminal can break a range between its own two dots. */
const COST_RANGE = /(?:cost=\d+\.\d{2}|time=\d+\.\d{3})\.\n\.\d/;
const COST_LENGTH = 50;
const PLAIN_RULER = /^[-─═]+$/;

interface Borderless {
  readonly margin: number;
  readonly width: number;
}

/** With border 0 only the break is marked, one column past the ruler. */
function borderlessAt(source: NumberedLines, at: number): Borderless | undefined {
  if (!isHeader(textAt(source, at))) return undefined;
  const ruler = nextFilled(source, at + 1);
  const margin = indentOf(lineAt(source, ruler));
  const first = lineAt(source, nextFilled(source, ruler + 1));
  const flush = indentOf(first) === margin && !PLAIN_RULER.test(first.trim());
  return flush && PLAIN_RULER.test(textAt(source, ruler)) ? { margin, width: lineAt(source, ruler).length } : undefined;
}

/** The column at which the next line resumes this one, if psql broke it. */
function resumesAt(source: NumberedLines, at: number, borderless?: Borderless): number | undefined {
  const line = lineAt(source, at);
  if (!BREAK.test(line.slice(-2))) return undefined;
  if (borderless && widthOf(line) === borderless.width + 1) return borderless.margin;
  const next = lineAt(source, nextFilled(source, at + 1));
  if (COST_RANGE.test(`${line.slice(-COST_LENGTH)}\n${next.trimStart().slice(0, 2)}`)) return undefined;
  return isElision(next.trim()) ? undefined : RESUMPTION.exec(next)?.[0].length;
}

function rejoin(source: NumberedLines): NumberedLines {
  const result = new SourceBuilder();
  let borderless: Borderless | undefined;
  for (let at = 0; at < source.lines.length; at++) {
    if (rowCount(textAt(source, at)) !== undefined) borderless = undefined;
    borderless = borderlessAt(source, at) ?? borderless;
    const number = numberAt(source, at);
    let joined = '';
    let from = 0;
    for (let next = resumesAt(source, at, borderless); next !== undefined; next = resumesAt(source, at, borderless)) {
      const line = lineAt(source, at);
      joined += line.slice(from, endsWithBar(line) ? -2 : -1);
      from = next;
      at = nextFilled(source, at + 1);
    }
    result.add(joined + lineAt(source, at).slice(from), number);
  }
  return result;
}

/** psql's `wrapped` format, in every border and line style that marks its breaks. */
export const psqlWrapping: PasteStage = {
  shows: (sample) => sample.lines.some((line) => BREAK.test(line.slice(-2)) && !line.endsWith(' ...')),
  undo: rejoin,
};
