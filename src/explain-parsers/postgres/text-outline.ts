import { concat } from '../../collections.js';
import { enforceLimit } from '../../limits.js';
import { damagedAt, lostAbove } from '../damage.js';
import type { PlanText } from '../plan-text.js';
import { SEGMENT_TEXT } from './boundaries.js';
import { choppedLine, cutAtEnd, indentationLost, missingInputs } from './damage.js';
import { readHead } from './head.js';
import { operatorNamed, UNKNOWN } from './operators.js';
import { type Branch, isLabel, type PlanOutline } from './outline.js';
import { closingQuote, openQuote } from './quotes.js';

interface PlacedBranch extends Branch {
  /** Where its arrow stands, or its first letter if it has none. */
  readonly column: number;
}

const ARROW = '->';
const STRAY_LINE = 'this line belongs to no operator, as when lines were wrapped or left out';
/** The columns from one arrow to the next, and from a root or a label to the arrow below it. */
const LEVEL = 6;
const UNDER_TITLE = 2;
const LINES_AHEAD_OF_ROOT = 8;
const FIGURES = /^ {1,2}\((?:cost=|actual |never executed)/;
const BRACKET_OR_END = /^ *(?:\(|$)|^ \d+:\d+|^ for /;
const TITLE = /^\s*[A-Z][a-z][^:]*$/;
const STARTS_WITH_NAME = /^[a-z_"]/;
const DETAIL = /^[A-Z][\w /-]{0,40}:/;
const FOOTER =
  /^(?:Planning|Execution|Total runtime|Optimizer|Settings|JIT|Trigger|Serialization|Query (?:Identifier|id)|(?:Slice|Statement) statistics|\*? ?\(slice\d|Memory (?:used|wanted)|ADVICE|(?:Supplied|Generated) Plan Advice|===)/;
const AFTER_CLOSING_QUOTE: Readonly<Record<string, RegExp>> = { "'": /^(?:::|[),]|$)/, '"': /^(?:[ .:),]|$)/ };

/** The index of the line on which a text plan starts, or -1. */
export function rootIndex({ lines }: PlanText): number {
  const index = lines.slice(0, LINES_AHEAD_OF_ROOT).findIndex((line) => isOperator(withoutArrow(line.trim())));
  // Without costs, an unknown root shows only by the arrow below it.
  return index > 0 && lines[index]?.trim().startsWith(ARROW) && TITLE.test(lines[0] as string) ? 0 : index;
}

function withoutArrow(text: string): string {
  return text.startsWith(ARROW) ? text.slice(ARROW.length).trimStart() : text;
}

function isOperator(text: string): boolean {
  const { name, end } = readHead(text);
  const rest = text.slice(end);
  if (operatorNamed(name) === UNKNOWN) return name !== '' && FIGURES.test(rest);
  return BRACKET_OR_END.test(rest) || text.charAt(end) === '"';
}

export function outlineOfText(text: PlanText): PlanOutline {
  const { lines, numbers } = text;
  const tree = new TreeBuilder();
  const start = rootIndex(text);
  const inQuotes = new Set<number>();
  for (let index = 0; index < lines.length; index++) {
    const whole = lines[index] as string;
    const line = numbers[index] as number;
    let content = whole.trimStart();
    if (content === '') continue;
    const column = whole.length - content.length;
    if (index < start) {
      tree.notes.push({ line, text: content });
      continue;
    }
    const last = lastLineOfQuote(lines, index);
    if (last > index) content += `\n${lines.slice(index + 1, last + 1).join('\n')}`;
    for (let at = index; last > index && at <= last; at++) inQuotes.add(at);
    index = last;
    tree.add(content.trimEnd(), column, line);
  }
  const outline = tree.finish();
  const chopped = outline.incomplete?.damaged ? undefined : choppedLine(text, inQuotes);
  return chopped ? { ...outline, incomplete: chopped } : outline;
}

/**
 * The server prints a line break in a literal or a name as it is, so what follows may look like anything. A quote
 * that never closes as SQL would close it belongs to a clipped line, and takes no lines with it.
 */
function lastLineOfQuote(lines: readonly string[], first: number): number {
  let last = first;
  let quote = openQuote(lines[first] as string);
  for (let index = first + 1; quote && index < lines.length; index++) {
    const line = lines[index] as string;
    const after = closingQuote(line, quote, 0) + 1;
    if (after === 0) continue;
    if (!AFTER_CLOSING_QUOTE[quote]?.test(line.slice(after))) break;
    last = index;
    quote = openQuote(line, after);
  }
  return last;
}

class TreeBuilder {
  readonly notes: { line: number; text: string }[] = [];
  private readonly roots: PlacedBranch[] = [];
  /** The path from the current root to the branch read last. */
  private readonly path: PlacedBranch[] = [];
  private operators = 0;
  private inFooter = false;
  private startsWithArrow = false;
  private blanksCollapsed = false;
  private lastLine = 0;
  /** How far to the right of the root its details stand. */
  private rootInset: number | undefined;
  /** The first line since the root that is neither an operator, a detail nor a footer. */
  private strayLine: number | undefined;
  private damage: PlanOutline['incomplete'];

  add(content: string, column: number, line: number): void {
    const current = this.path.at(-1);
    if (content.startsWith(ARROW)) {
      if (!current) this.startsWithArrow = true;
      if (!content.startsWith('  ', ARROW.length)) this.blanksCollapsed = true;
      this.open(withoutArrow(content), column, line, false);
    } else if (!current || this.isNextRoot(content, column)) {
      this.path.length = 0;
      this.open(content, column, line, false);
    } else if (isLabel(content)) {
      this.open(content, column, line, true);
    } else if (this.isDetail(content, column, current)) {
      if (this.path.length === 1) this.rootInset ??= column - current.column;
      current.details.push(content);
      this.resume();
    } else {
      this.inFooter ||= FOOTER.test(content);
      if (!this.inFooter) this.strayLine ??= line;
      // Even as the last line, a name at the margin shows that the operator above it has lost part of its own.
      if (!this.inFooter && current.line === line - 1 && STARTS_WITH_NAME.test(content)) this.resume();
      this.notes.push({ line, text: content });
    }
    this.lastLine = line;
  }

  private resume(): void {
    if (this.strayLine !== undefined) this.damage ??= damagedAt(this.strayLine, STRAY_LINE);
  }

  private isNextRoot(content: string, column: number): boolean {
    const [root] = this.path as [PlacedBranch];
    if (column > root.column || STARTS_WITH_NAME.test(content)) return false;
    // A root that is indented too far leaves its details, `Update on child` among them, to its left.
    return (
      (column === root.column || this.path.length > 1) &&
      column <= (this.path[1]?.column ?? column) &&
      isOperator(content)
    );
  }

  private isDetail(content: string, column: number, current: PlacedBranch): boolean {
    if (this.inFooter) return false;
    // Hologres's bracketed line of measurements stands left of the other details.
    if (content.startsWith('[') || SEGMENT_TEXT.test(content)) return true;
    if (this.path.length > 1) return column > current.column;
    if (column > current.column + 1) return !content.startsWith('(slice');
    return DETAIL.test(content) && !FOOTER.test(content);
  }

  private open(head: string, column: number, line: number, isLabel: boolean): void {
    const { path } = this;
    // A root may be indented too far, so nothing closes it but another root.
    const kept = this.startsWithArrow ? 0 : 1;
    while (path.length > kept && (path.at(-1) as PlacedBranch).column >= column) path.pop();
    if (path.length === 0) this.strayLine = undefined;
    this.resume();
    const branch: PlacedBranch = { line, head, details: [], children: [], isLabel, column };
    if (this.skipsLevel(branch)) this.damage ??= lostAbove(line);
    (path.at(-1)?.children ?? this.roots).push(branch);
    path.push(branch);
    this.inFooter = false;
    enforceLimit('operators', ++this.operators, line);
    enforceLimit('nesting', path.length, line);
  }

  /** An input stands a fixed step to the right of its parent. Only a root's own margin varies between pastes. */
  private skipsLevel({ column }: PlacedBranch): boolean {
    const parent = this.path.at(-1);
    if (!parent) return false;
    const sibling = parent.children.at(-1) as PlacedBranch | undefined;
    if (sibling) return sibling.column - column === LEVEL;
    const inset = column - parent.column;
    if (parent === this.path[0] && !this.startsWithArrow)
      return inset === LEVEL + UNDER_TITLE && this.rootInset !== inset;
    return inset >= LEVEL + (parent.isLabel ? UNDER_TITLE : LEVEL);
  }

  finish(): PlanOutline {
    const roots = this.roots as [PlacedBranch, ...PlacedBranch[]];
    this.refuseIfFlattened(roots[0]);
    return { roots, notes: this.notes, incomplete: this.missingPart(roots) };
  }

  private missingPart(roots: PlanOutline['roots']): PlanOutline['incomplete'] {
    if (this.damage) return this.damage;
    if (this.startsWithArrow) return { line: roots[0].line, reason: 'the top of the plan is missing' };
    // A footer shows that the tree above it was printed to its end.
    return this.inFooter ? undefined : cutAtEnd(roots, this.lastLine);
  }

  /** With every operator in one column, the text shows a list and no tree. */
  private refuseIfFlattened(root: PlacedBranch): void {
    const isTopless = this.startsWithArrow && this.roots.length > 1;
    const row = isTopless ? this.roots : (concat(this.roots.map(({ children }) => children)) as PlacedBranch[]);
    const [first] = row;
    if (!first || row.length < 2) return;
    if (row.some(({ column, children }) => column !== first.column || children.length > 0)) return;
    const inset = first.column - root.column;
    const atMargin = inset === 0 || first.column === 0 || (this.blanksCollapsed && inset < 2);
    if (atMargin || row.slice(0, -1).some(needsInput)) throw indentationLost(first.line);
  }
}

function needsInput({ head, details, isLabel }: Branch): boolean {
  return isLabel || missingInputs(operatorNamed(readHead(head).name), 0, details);
}
