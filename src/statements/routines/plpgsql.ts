import type { Span, Token } from '../../sql/lexer.js';
import type { Range, TokenStream } from '../../sql/token-stream.js';

/** SQL that PL/pgSQL hands on to the planner. It starts at its first token: a comment before that is not sent. */
export interface PassedOn extends Range {
  /** An expression is sent as the select list of a query, and a message is none of the planner's business. */
  readonly kind: 'statement' | 'expression' | 'message';
  /** `INTO v` with what follows it up to the next token, which is blanked out. */
  readonly into?: Span;
}

const BARE_WORD = /^(?:declare|begin|loop|else|exception)$/;
const OPENS_STATEMENT = /^(?:select|perform|with|insert|update|delete|merge|create|refresh|explain|\()$/;
/** The word that ends the expression after each of these. */
const ENDED_BY: Readonly<Record<string, string>> = {
  if: 'then',
  elsif: 'then',
  elseif: 'then',
  when: 'then',
  case: 'when',
  while: 'loop',
  for: 'loop',
  foreach: 'loop',
};

/** Splits a function's body. `stream` has its tokens without the comments. */
export function passedOnIn(stream: TokenStream): PassedOn[] {
  const found: PassedOn[] = [];
  const end = stream.tokens.length;
  let declares = false;
  for (let at = 0; at < end; ) {
    const key = stream.key(at);
    const until = ENDED_BY[key];
    if (key === '<' && stream.key(at + 1) === '<') at += 5;
    else if (BARE_WORD.test(key)) {
      declares = key === 'declare';
      at++;
    } else {
      const rest = { from: at + 1, to: end };
      const to = stream.find(
        rest,
        (index) => stream.tokens[index]?.type === 'terminator' || stream.key(index) === until,
      );
      const range = { from: at, to };
      const passed = declares ? inDeclaration(stream, range) : inStatement(stream, range);
      if (passed.from < passed.to) found.push(passed);
      at = until === 'when' ? to : to + 1;
    }
  }
  return found;
}

/** `c CURSOR FOR SELECT …`, or `v int := …`. */
function inDeclaration(stream: TokenStream, range: Range): PassedOn {
  return queryOrExpression(stream, after(stream, range, /^(?:for|is|=|default)$/));
}

function inStatement(stream: TokenStream, range: Range): PassedOn {
  const { from, to } = range;
  const key = stream.key(from);
  if (key === 'raise') return { ...range, kind: 'message' };
  if (key === 'for') return queryOrExpression(stream, after(stream, range, /^in$/));
  if (key === 'open') return queryOrExpression(stream, after(stream, range, /^for$/));
  if (key === 'return' && stream.key(from + 1) === 'query') return queryOrExpression(stream, { from: from + 2, to });
  if (key === 'return' || Object.hasOwn(ENDED_BY, key)) return { from: from + 1, to, kind: 'expression' };
  return OPENS_STATEMENT.test(key)
    ? { ...range, kind: 'statement', into: intoOf(stream, range) }
    : { ...range, kind: 'expression' };
}

function after(stream: TokenStream, range: Range, word: RegExp): Range {
  return { from: stream.find(range, (index) => word.test(stream.key(index))) + 1, to: range.to };
}

function queryOrExpression(stream: TokenStream, range: Range): PassedOn {
  return { ...range, kind: OPENS_STATEMENT.test(stream.key(range.from)) ? 'statement' : 'expression' };
}

function intoOf(stream: TokenStream, range: Range): Span | undefined {
  const at = stream.find(
    range,
    (index) => stream.key(index) === 'into' && !/^(?:insert|merge)$/.test(stream.key(index - 1)),
  );
  if (at >= range.to) return undefined;
  let last = stream.key(at + 1) === 'strict' ? at + 2 : at + 1;
  while (/^[,.]$/.test(stream.key(last + 1))) last += 2;
  const { start } = stream.tokens[at] as Token;
  return { start, end: stream.tokens[last + 1]?.start ?? stream.tokens.at(-1)?.end ?? start };
}
