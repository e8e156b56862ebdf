// Whether a terminal broke the lines of a text, and at which column.
import { isBoundary } from '../boundary.js';
import { endsWithBar } from '../cells.js';
import { POSTGRES_TREE, startsPlan } from '../forms.js';
import { indentOf, leavesBracketOpen, lineAt, type Source, textAt } from '../source.js';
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

const UNFINISHED_RULER = /^[+┌├└]?[-─]+$/;
const RULER_REST = /^(?:[-─]+[+┐┤┘]?|[+┐┤┘])$/;
const PLAN_LINE = /^ *(?:->|\| |--+[a-zA-Z]|"?[A-Za-z][\w -]{0,40}"?[:=]|[A-Z].{0,200}\(cost=)/;
const LINE_START = /^(?: {2,}[^ (]| *\|(?:[ |-]{2}|$)|-{2,}[a-zA-Z[]| ?(?:Hint log|Used|Un[Uu]sed|SyntaxError):)/;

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
  const isPlanLine = (line: string): boolean => line.length <= WIDEST && PLAN_LINE.test(line) && !endsWithBar(line);
  const planLines = source.lines.filter(isPlanLine);
  const width = planLines.reduce((widest, line) => Math.max(widest, widthOf(line)), NARROWEST);
  const longest = (at: number): boolean => isPlanLine(lineAt(source, at)) && widthOf(lineAt(source, at)) === width;
  const rests = [...source.lines.keys()].filter((at) => longest(at - 1) && textAt(source, at) !== '');
  const margin = [...planLines, ...rests.map((at) => lineAt(source, at))].reduce(
    (least, line) => Math.min(least, indentOf(line)),
    marginOfRoot(source),
  );
  const broken = rests.filter((at) => !startsAfresh(lineAt(source, at).slice(margin)));
  const evident = broken.length > 1 || broken.some((at) => leavesBracketOpen(lineAt(source, at - 1)));
  return evident ? { width, margin } : undefined;
}

function marginOfRoot(source: Source): number {
  const root = source.lines.find((line, at) => startsPlan(line.trim(), textAt(source, at + 1)));
  return root === undefined ? WIDEST : indentOf(root);
}

/** Whether a line, without the margin, looks like one of its own rather than the rest of the one above. */
export function startsAfresh(line: string): boolean {
  const text = line.trim();
  return LINE_START.test(line) || isBoundary(text) || POSTGRES_TREE.continues(text, '') || startsPlan(text, '');
}
