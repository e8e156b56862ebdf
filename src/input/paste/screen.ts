// Whether a terminal broke the lines of a text, and at which column.
import { isBoundary } from '../boundary.js';
import { endsWithBar } from '../cells.js';
import { ARROW, cellAt, FOOTER, startsPlan } from '../forms.js';
import { COLUMN } from '../landmarks.js';
import { messageHead } from '../severity.js';
import { indentOf, leavesBracketOpen, lineAt, matchesAny, type Source, textAt } from '../source.js';
import { widthOf } from './width.js';

export interface Screen {
  /** The column at which lines break, counting the margin. */
  readonly width: number;
  /** By how much the block was indented after it was copied. */
  readonly margin: number;
  /** How many lines the ruler takes, if there is one. */
  readonly rulerLines?: number;
  /** Every row is as wide as the ruler. */
  readonly boxed?: boolean;
}

const NARROWEST = 40;
const WIDEST = 1000;

const UNFINISHED_RULER = /^[+┌├└╔╠╚]?[-─═]+$/;
const RULER_REST = /^(?:[-─═]+[+┐┤┘╗╣╝]?|[+┐┤┘╗╣╝])$/;
const PLAN_LINE = /^[ "]*(?:->|\| |--+[a-zA-Z]|"?[A-Za-z][\w -]{0,40}"?[:=]|[A-Z].{0,200}\(cost=)/;
const SHAPE_LINE = /^(?:--)+[a-zA-Z]/;
const LABELLED = new RegExp(`^${COLUMN}`);
const MYSQL_SECTION = /^(?:PLAN FRAGMENT|Hint log:|Used:|Un[Uu]sed:|SyntaxError:)/;
const LINE_START = /^(?: {2,}[^ (]| *\|(?:[ |-]{2}|$)|-{2,}[a-zA-Z[]|" {2}|""$)/;

export function screenOf(source: Source): Screen | undefined {
  for (let at = 0; at < source.lines.length; at++) {
    const screen = screenFromRuler(source, at);
    if (screen) return screen;
  }
  return screenFromLines(source);
}

/** A ruler that runs over several lines gives the width away. */
export function screenFromRuler(source: Source, at: number): Screen | undefined {
  const width = lineAt(source, at).length;
  if (width < NARROWEST) return undefined;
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
function screenFromLines(source: Source): Screen | undefined {
  const planLines = source.lines.filter(isPlanLine);
  const width = planLines.reduce((widest, line) => Math.max(widest, widthOf(line)), NARROWEST);
  const longest = (at: number): boolean => isPlanLine(lineAt(source, at)) && widthOf(lineAt(source, at)) === width;
  const rests = [...source.lines.keys()].filter((at) => longest(at - 1) && textAt(source, at) !== '');
  const margin = [...planLines, ...rests.map((at) => lineAt(source, at))].reduce(
    (least, line) => Math.min(least, indentOf(line)),
    marginOfRoot(source),
  );
  const opensPlan = (at: number): boolean => startsPlan(cellAt(source, at), '');
  const broken = rests.filter((at) => !startsAfresh(lineAt(source, at).slice(margin)) && !opensPlan(at));
  const unlabelled = new Set(broken.map((at) => textAt(source, at)).filter((rest) => !PLAN_LINE.test(rest)));
  const evident = unlabelled.size > 1 || broken.some((at) => cannotEndThere(textAt(source, at - 1)));
  return evident ? { width, margin } : undefined;
}

/** Every line of a record or of a Doris shape has its mark, so what follows without one is no line of its own. */
function cannotEndThere(text: string): boolean {
  return leavesBracketOpen(text) || LABELLED.test(text) || SHAPE_LINE.test(text);
}

function isPlanLine(line: string): boolean {
  const looksSo = line.length <= WIDEST && (PLAN_LINE.test(line) || LABELLED.test(line.trimStart()));
  // A server's message has a label too, and GPORCA's leaves a bracket open.
  return looksSo && !endsWithBar(line) && (line.startsWith('  ') || messageHead(line.trim()) === undefined);
}

function marginOfRoot(source: Source): number {
  const root = source.lines.find((line, at) => startsPlan(line.trim(), textAt(source, at + 1)));
  return root === undefined ? WIDEST : indentOf(root);
}

/** Whether a line, without the margin, looks like one of its own rather than the rest of the one above. */
export function startsAfresh(line: string): boolean {
  const text = line.trim();
  return LINE_START.test(line) || matchesAny([ARROW, FOOTER, MYSQL_SECTION, LABELLED], text) || isBoundary(text);
}
