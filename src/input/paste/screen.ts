// Whether a terminal broke the lines of a text, and at which column.

import { matchesAny } from '../../explain-parsers/plan-text.js';
import { ARROW, FOOTER, POSTGRES_TREE } from '../../explain-parsers/postgres/boundaries.js';
import { isBoundary } from '../boundary.js';
import { endsWithBar } from '../cells.js';
import { foldsBetweenWords } from '../folding.js';
import { cellAt, startsPlan } from '../forms.js';
import { COLUMN } from '../landmarks.js';
import { messageHead } from '../severity.js';
import { indentOf, leavesBracketOpen, lineAt, type NumberedLines, occurrences, textAt } from '../source.js';
import { widthOf } from './width.js';

export interface PastedScreen {
  /** The column at which lines break, counting the margin. */
  readonly width: number;
  /** By how much the block was indented after it was copied. */
  readonly margin: number;
  /** How many lines the ruler takes, if there is one. */
  readonly rulerLines?: number;
  /** Every row is as wide as the ruler. */
  readonly boxed?: boolean;
  /** psql broke the lines, and the last column holds its mark instead of text. */
  readonly marked?: boolean;
}

const NARROWEST = 40;
const WIDEST = 1000;
/** How much of a line's end is compared with that of another. */
const SHAPE_LENGTH = 5;

const UNFINISHED_RULER = /^[+┌├└╔╠╚]?[-─═]+$/;
const RULER_REST = /^(?:[-─═]+[+┐┤┘╗╣╝]?|[+┐┤┘╗╣╝])$/;
const PLAN_LINE = /^[ "]*(?:->|\| |--+[a-zA-Z]|"?[A-Za-z][\w -]{0,40}"?[:=]|[A-Z].{0,200}\(cost=)/;
/** What people write below or between plans. */
const PROSE = /^(?!Scan )[A-Z][a-z]+(?:[?.!,]?$| [A-Za-z]+\b)|^(?:--|#+|=+) |[:：]$/;
const DOT_MARK = /[.…]$/;
const SHAPE_LINE = /^(?:--)+[a-zA-Z]/;
const LABELLED = new RegExp(`^${COLUMN}`);
const MYSQL_SECTION = /^(?:PLAN FRAGMENT|Hint log:|Used:|Un[Uu]sed:|SyntaxError:)/;
const OWN_LINES = [ARROW, FOOTER, MYSQL_SECTION, LABELLED];
const LINE_START = /^(?: {2,}[^ (]| *\|(?:[ |-]{2}|$)|-{2,}[a-zA-Z[]|" (?: |->)|""$)/;

export function screenOf(source: NumberedLines): PastedScreen | undefined {
  for (let at = 0; at < source.lines.length; at++) {
    const screen = screenFromRuler(source, at);
    if (screen) return screen;
  }
  return screenFromLines(source);
}

/** A ruler that runs over several lines gives the width away. */
export function screenFromRuler(source: NumberedLines, at: number): PastedScreen | undefined {
  const width = lineAt(source, at).length;
  if (width < NARROWEST || !UNFINISHED_RULER.test(textAt(source, at))) return undefined;
  const runsOn = (index: number): boolean =>
    lineAt(source, index).length === width &&
    lineAt(source, index + 1).length <= width &&
    UNFINISHED_RULER.test(textAt(source, index)) &&
    RULER_REST.test(textAt(source, index + 1));
  let last = at;
  while (runsOn(last)) last++;
  if (last === at) return undefined;
  const margin = indentOf(lineAt(source, at));
  return { width, margin, rulerLines: last - at + 1, boxed: !UNFINISHED_RULER.test(textAt(source, last)) };
}

/** Without a ruler: one of the plan's longest lines breaks off inside brackets, or several break off. */
function screenFromLines(source: NumberedLines): PastedScreen | undefined {
  const { width, longest } = longestPlanLines(source);
  const mayBreakOff = longest.filter((at) => mayRunOn(lineAt(source, at), lineAt(source, at + 1)));
  if (mayBreakOff.length === 0) return undefined;
  const margin = [...source.lines.filter(isPlanLine), ...mayBreakOff.map((at) => lineAt(source, at + 1))].reduce(
    (least, line) => Math.min(least, indentOf(line)),
    marginOfRoot(source),
  );
  if (foldsBetweenWords(source, width, margin)) return undefined;
  const broken = mayBreakOff.filter((at) => isRest(source, at + 1, margin));
  const ends = broken.map((at) => lineAt(source, at));
  if (endInMarks(ends, source, width)) return { width, margin, marked: true };
  const unlabelled = new Set(broken.map((at) => textAt(source, at + 1)).filter((rest) => !PLAN_LINE.test(rest)));
  const isEvident = (at: number): boolean => cannotEndThere(textAt(source, at)) || interruptsTree(source, at + 1);
  return unlabelled.size > 1 || broken.some(isEvident) ? { width, margin } : undefined;
}

function longestPlanLines({ lines }: NumberedLines): { width: number; longest: number[] } {
  let width = NARROWEST;
  let longest: number[] = [];
  lines.forEach((line, at) => {
    const own = line.length > WIDEST ? 0 : widthOf(line);
    if (own < width || !isPlanLine(line)) return;
    if (own > width) longest = [];
    width = own;
    longest.push(at);
  });
  return { width, longest };
}

/** The margin is not known yet, but it is no deeper than either line. */
function mayRunOn(line: string, next: string): boolean {
  return next.trim() !== '' && !startsAfresh(next.slice(Math.min(indentOf(line), indentOf(next))));
}

function isRest(source: NumberedLines, at: number, margin: number): boolean {
  const line = lineAt(source, at);
  const isProse = PROSE.test(line.trim()) && !leavesBracketOpen(lineAt(source, at - 1));
  return !LINE_START.test(line.slice(margin)) && !isProse && !startsPlan(cellAt(source, at), '');
}

/**
 * Without a header, only a dot that ends lines of different shapes shows psql's `wrapped` format. Its old-ascii style
 * has a blank for a mark, which chance gives more often: that takes a third shape, or a ruler that stayed whole.
 */
function endInMarks(ends: readonly string[], { lines }: NumberedLines, width: number): boolean {
  const shapes = new Set(ends.map((line) => line.slice(-SHAPE_LENGTH).replace(/\d/g, '0')));
  if (ends.every((line) => DOT_MARK.test(line))) return shapes.size > 1;
  const isWholeRuler = (line: string): boolean =>
    (line.length === width || line.length === width - 1) && UNFINISHED_RULER.test(line.trimStart());
  return ends.every((line) => line.endsWith(' ')) && (shapes.size > 2 || lines.some(isWholeRuler));
}

function interruptsTree(source: NumberedLines, at: number): boolean {
  const follows = ARROW.test(textAt(source, at - 1)) && !PLAN_LINE.test(textAt(source, at));
  return follows && POSTGRES_TREE.continues(textAt(source, at + 1), '');
}

/** Every line of a record or of a Doris shape has its mark, so what follows without one is no line of its own. */
function cannotEndThere(text: string): boolean {
  const leavesFieldOpen = text.startsWith('"') && occurrences(text, '"') % 2 === 1;
  return leavesFieldOpen || leavesBracketOpen(text) || LABELLED.test(text) || SHAPE_LINE.test(text);
}

function isPlanLine(line: string): boolean {
  const looksSo = line.length <= WIDEST && (PLAN_LINE.test(line) || LABELLED.test(line.trimStart()));
  // A server's message has a label too, and GPORCA's leaves a bracket open.
  return looksSo && !endsWithBar(line) && (line.startsWith('  ') || messageHead(line.trim()) === undefined);
}

function marginOfRoot(source: NumberedLines): number {
  const root = source.lines.find((line, at) => startsPlan(line.trim(), textAt(source, at + 1)));
  return root === undefined ? WIDEST : indentOf(root);
}

/** Whether a line, without the margin, looks like one of its own rather than the rest of the one above. */
export function startsAfresh(line: string): boolean {
  const text = line.trim();
  return LINE_START.test(line) || matchesAny(OWN_LINES, text) || isBoundary(text);
}
