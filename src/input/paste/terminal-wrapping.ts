import { DROPPED_BLANKS } from '../../explain-parsers/damage.js';
import { ARROW } from '../../explain-parsers/postgres/boundaries.js';
import { endsWithBar, startsWithBar } from '../cells.js';
import { isRuler } from '../landmarks.js';
import { lineAt, type NumberedLines, numberAt, SourceBuilder, textAt } from '../source.js';
import { type PastedScreen, screenFromRuler, screenOf, startsAfresh } from './screen.js';
import type { PasteStage } from './stage.js';
import { widthOf } from './width.js';

/** The break came before the line's first word. */
const ONLY_INDENT = /^[ |-]*(?:> ?)?$/;
/** Where every break fell on a blank that was dropped, the screen seems a column narrower than it was. */
const RUN_TOGETHER = /\d(?=(?:rows|width|loops)=)/g;

/** Lines that a terminal broke at its right edge, and that were copied so. */
export const terminalWrapping: PasteStage = {
  shows: (sample) => screenOf(sample) !== undefined,
  undo: (source) => rejoinLines(source, screenOf(source)),
};

/** A ruler that was broken itself overrules the screen given, from there on. */
export function rejoinLines(source: NumberedLines, given: PastedScreen | undefined): NumberedLines {
  const result = new SourceBuilder();
  let screen = given;
  for (let first = 0; first < source.lines.length; ) {
    screen = screenFromRuler(source, first) ?? screen;
    if (!screen) return source;
    const end = rowEnd(source, first, screen);
    result.add(joined(source.lines.slice(first, end), screen), numberAt(source, first));
    first = end;
  }
  return result;
}

function joined(pieces: readonly string[], { width, margin, marked }: PastedScreen): string {
  const upToBreak = (piece: string): string =>
    marked ? piece.slice(0, -1) : piece + ' '.repeat(Math.max(0, width - widthOf(piece)));
  const whole = pieces.map((piece, at) => (at < pieces.length - 1 ? upToBreak(piece) : piece).slice(at && margin));
  return whole.length > 1 ? whole.join('').replace(RUN_TOGETHER, '$& ') : whole.join('');
}

function rowEnd(source: NumberedLines, first: number, screen: PastedScreen): number {
  const ruler = screenFromRuler(source, first)?.rulerLines;
  if (ruler) return first + ruler;
  if (screen.boxed && startsWithBar(textAt(source, first))) return boxRowEnd(source, first, screen.rulerLines ?? 1);
  let end = first + 1;
  let onlyIndent = true;
  for (; end < source.lines.length; end++) {
    onlyIndent &&= ONLY_INDENT.test(lineAt(source, end - 1));
    if (!runsOn(lineAt(source, end - 1), lineAt(source, end).slice(screen.margin), onlyIndent, screen)) break;
  }
  return end;
}

/** A row takes as many lines as the ruler, unless the paste lost those that held only padding. */
function boxRowEnd(source: NumberedLines, first: number, rulerLines: number): number {
  let last = first;
  while (last < first + rulerLines - 1 && !isRuler(textAt(source, last + 1))) {
    const text = textAt(source, ++last);
    if (text.length === 1 && endsWithBar(text)) break;
  }
  return last + 1;
}

function runsOn(line: string, next: string, onlyIndent: boolean, screen: PastedScreen): boolean {
  const spare = screen.width - widthOf(line);
  // A line that was all indentation leaves nothing behind when its blanks are dropped.
  if (line.trim() === '' && ARROW.test(next.trimStart())) return true;
  if (spare < 0 || spare > (screen.marked ? 0 : DROPPED_BLANKS) || next === '') return false;
  if (onlyIndent) return !isRuler(line.trim());
  return next.trim() === '' ? spare === 0 : !startsAfresh(next);
}
