import { enforceLimit } from '../../limits.js';
import { type Span, skipSpace } from '../../sql/lexer.js';
import type { Hint } from '../hint.js';

/** `keyword(arguments)`, or text that stands where one should. Every hint comment is a row of these. */
export interface Call extends Span {
  readonly text: string;
  readonly keyword: string;
  /** Between the parentheses; absent where there are none. */
  readonly inside?: Span;
  readonly closed: boolean;
  /** A comma stands between it and the call before. */
  readonly comma?: Span;
}

export interface CallSyntax {
  /** Matches, from the given place on, the next parenthesis or quoted text. */
  readonly delimiter: RegExp;
  /** A word that can only start a hint: it ends one whose closing parenthesis is missing. */
  isKeyword(word: string): boolean;
}

const KEYWORD = /[^\s(,]*/y;

export function callsIn(source: string, body: Span, syntax: CallSyntax): Call[] {
  enforceLimit('hintComment', body.end - body.start);
  const text = source.slice(body.start, body.end);
  const shift = ({ start, end }: Span): Span => ({ start: start + body.start, end: end + body.start });
  const calls: Call[] = [];
  let comma: Span | undefined;
  for (let start = skipSpace(text, 0); start < text.length; ) {
    if (text[start] === ',') {
      comma = shift({ start, end: start + 1 });
      start = skipSpace(text, start + 1);
      continue;
    }
    const { keyword, end, inside, closed } = callAt(text, start, syntax);
    const span = shift({ start, end });
    calls.push({ text: text.slice(start, end), keyword, inside: inside && shift(inside), closed, comma, ...span });
    enforceLimit('items', calls.length);
    comma = undefined;
    start = skipSpace(text, end);
  }
  return calls;
}

function keywordAt(text: string, start: number): { keyword: string; end: number; open?: number } {
  KEYWORD.lastIndex = start;
  const keyword = KEYWORD.exec(text)?.[0] ?? '';
  const end = start + keyword.length;
  const next = skipSpace(text, end);
  return { keyword, end, open: text[next] === '(' ? next : undefined };
}

function callAt(text: string, start: number, syntax: CallSyntax): Pick<Call, 'keyword' | 'end' | 'inside' | 'closed'> {
  const { keyword, end, open } = keywordAt(text, start);
  if (open === undefined) return { keyword, end: bareTextEnd(text, end, syntax), closed: true };
  let depth = 0;
  syntax.delimiter.lastIndex = open;
  for (let mark = syntax.delimiter.exec(text); mark; mark = syntax.delimiter.exec(text)) {
    if (mark[0] === ')' && --depth === 0) {
      return { keyword, end: mark.index + 1, inside: { start: open + 1, end: mark.index }, closed: true };
    }
    if (mark[0] !== '(') continue;
    enforceLimit('nesting', ++depth);
    const wordStart = wordStartBefore(text, mark.index, open + 1);
    if (depth > 1 && syntax.isKeyword(text.slice(wordStart, mark.index))) {
      return unclosed(text, keyword, open, wordStart);
    }
  }
  return unclosed(text, keyword, open, text.length);
}

function unclosed(text: string, keyword: string, open: number, limit: number): ReturnType<typeof callAt> {
  const end = open + text.slice(open, limit).trimEnd().length;
  return { keyword, end, inside: { start: open + 1, end }, closed: false };
}

function wordStartBefore(text: string, index: number, floor: number): number {
  let start = index;
  while (start > floor && /\w/.test(text[start - 1] ?? '')) start--;
  return start;
}

/** Prose is one entry, not one a word. */
function bareTextEnd(text: string, firstWordEnd: number, syntax: CallSyntax): number {
  for (let end = firstWordEnd; ; ) {
    const next = keywordAt(text, skipSpace(text, end));
    if (!next.keyword || next.open !== undefined || syntax.isKeyword(next.keyword)) return end;
    end = next.end;
  }
}

export function hintOf(
  { start, end, text, keyword }: Call,
  reading: Partial<Pick<Hint, 'demand' | 'flaw' | 'names'>>,
): Hint {
  return { start, end, text, keyword, names: [], ...reading };
}

/** The call with another keyword. */
export function rekeyed(call: Call, keyword: string): string {
  return keyword + call.text.slice(call.keyword.length);
}
