import { endsWithBar, startsWithBar, withoutRightEdge } from '../cells.js';
import { isElision, isHeader, isRuler } from '../landmarks.js';
import {
  indentOf,
  lineAt,
  type NumberedLines,
  nextFilled,
  numberAt,
  type Parsed,
  SourceBuilder,
  textAt,
} from '../source.js';
import { type ResultSet, withFooter } from './framing.js';
import { holdsPlan, peeker } from './opening.js';
import { tallCellAt } from './tall-cell.js';

/** Plan lines hold bars themselves, so only the outermost ones are edges. */
function cellOf(line: string, leftEdge: boolean): string {
  return withoutRightEdge(leftEdge ? line.slice(indentOf(line) + 1) : line);
}

/** Rows between bars: mysql's table, psql's border 2, a Markdown table, and DBeaver's text, which has no left edge. */
export function readBox(source: NumberedLines, start: number): Parsed<ResultSet> | undefined {
  const top = textAt(source, start);
  const leftEdge = startsWithBar(top);
  if (!leftEdge && !endsWithBar(top)) return undefined;
  const headed = isHeader(cellOf(top, leftEdge).trim());
  const peek = peeker(source, start, (at) => cellOf(lineAt(source, at), leftEdge));
  if (!headed && !(leftEdge && holdsPlan(peek))) return undefined;

  let at = headed ? nextFilled(source, start + 1) : start;
  if (isRuler(textAt(source, at))) at = nextFilled(source, at + 1);
  const padding = leftEdge && cellOf(lineAt(source, at), leftEdge).startsWith(' ') ? 1 : 0;
  const tall = leftEdge ? readTallCell(source, at, padding) : undefined;
  if (tall) return tall;
  const rows = new SourceBuilder();
  for (; at < source.lines.length; at = nextFilled(source, at + 1)) {
    const text = textAt(source, at);
    if (isElision(text)) continue;
    const cell = cellOf(lineAt(source, at), leftEdge);
    if (!(leftEdge ? startsWithBar(text) : endsWithBar(text)) || isHeader(cell.trim())) break;
    rows.add(cell.slice(padding), numberAt(source, at));
  }
  if (rows.lines.length === 0) return undefined;
  return withFooter(source, isRuler(textAt(source, at)) ? at + 1 : at, { rows });
}

/** A whole plan in one cell: the row's right edge comes on its last line, above the closing ruler. */
function readTallCell(source: NumberedLines, start: number, padding: number): Parsed<ResultSet> | undefined {
  if (endsWithBar(textAt(source, start)) || !isRuler(textAt(source, start - 1))) return undefined;
  const { value, end } = tallCellAt(source, start, cellOf(lineAt(source, start), true).slice(padding));
  const last = textAt(source, end - 1);
  if (!endsWithBar(last) || !isRuler(textAt(source, end))) return undefined;
  const lines = value.lines.with(-1, withoutRightEdge(lineAt(source, end - 1)));
  return withFooter(source, end + 1, { rows: { lines, numbers: value.numbers } });
}
