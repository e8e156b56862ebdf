import { enforceLimit } from '../limits.js';

export type TokenType =
  | 'word'
  | 'quoted'
  | 'string'
  | 'number'
  | 'symbol'
  | 'comment'
  | 'parameter'
  /** Stands for unknown text: `{{ … }}`, `${…}`. */
  | 'template'
  /** Decides which text is sent: `{% … %}`. */
  | 'directive'
  /** A semicolon, or a client's own command such as `\G`. */
  | 'terminator';

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Token extends Span {
  readonly type: TokenType;
  readonly text: string;
  /** A word in lower case, or a symbol; empty for the rest, so that no string or name passes for a keyword. */
  readonly key: string;
}

export interface SqlSyntax {
  readonly quoted: RegExp;
  readonly string: RegExp;
  readonly nestedComments: boolean;
  /** Names are PostgreSQL's: in lower case unless quoted, and of limited length. */
  readonly foldsNames: boolean;
}

// A closing quote is optional throughout, so that an unclosed one costs one pass and not one a quote.
export const POSTGRES_SYNTAX: SqlSyntax = {
  quoted: /"[^"]*(?:""[^"]*)*"?/y,
  string: /'[^']*(?:''[^']*)*'?|[eE]'[^'\\]*(?:(?:\\.|'')[^'\\]*)*'?|(?<tag>\$(?:[A-Za-z_]\w*)?\$).*?(?:\k<tag>|$)/sy,
  nestedComments: true,
  foldsNames: true,
};

export const MYSQL_SYNTAX: SqlSyntax = {
  quoted: /`[^`]*(?:``[^`]*)*`?/y,
  string: /'[^'\\]*(?:(?:\\.|'')[^'\\]*)*'?|"[^"\\]*(?:(?:\\.|"")[^"\\]*)*"?/sy,
  nestedComments: false,
  foldsNames: false,
};

export const TEMPLATE = /\{\{[^{}]*\}\}|\$\{[^{}]*\}/;
export const DIRECTIVE = /\{%[^%]*(?:%(?!\})[^%]*)*(?:%\})?|\{#[^#]*(?:#(?!\})[^#]*)*(?:#\})?/;

const SPACE = /\s*/y;
const COMMENT_MARK = /\/\*|\*\//g;

function patternsOf(syntax: SqlSyntax): readonly (readonly [TokenType, RegExp])[] {
  return [
    ['symbol', /[(),=]/y],
    ['string', syntax.string],
    ['word', /[A-Za-z_\u00a1-\u1fff\u3001-\ufefe\uff00-\uffff][\w$\u00a1-\u1fff\u3001-\ufefe\uff00-\uffff]*/y],
    ['number', /\d+(?:\.\d*)?(?:e[+-]?\d+)?(?![\w$])/iy],
    ['word', /\d[\w$]*/y],
    ['quoted', syntax.quoted],
    ['comment', /--[^\r\n]*/y],
    ['terminator', /;|\\[^\r\n]*/y],
    ['template', new RegExp(TEMPLATE, 'y')],
    ['directive', new RegExp(DIRECTIVE, 'y')],
    ['parameter', /\$\d+|\?|#\{[^{}]*\}|:[A-Za-z_]\w*/y],
    ['symbol', /::|<=>|[<>!]=|<>|\|\||./sy],
  ];
}

const PATTERNS = new Map([POSTGRES_SYNTAX, MYSQL_SYNTAX].map((syntax) => [syntax, patternsOf(syntax)]));

/** Never fails on bad SQL: what it does not know is a symbol. */
export function tokenize(sql: string, syntax: SqlSyntax): Token[] {
  enforceLimit('size', sql.length);
  const tokens: Token[] = [];
  for (let start = skipSpace(sql, 0); start < sql.length; ) {
    const token = tokenAt(sql, start, syntax);
    enforceLimit('tokens', tokens.push(token));
    start = skipSpace(sql, token.end);
  }
  return tokens;
}

export function skipSpace(text: string, from: number): number {
  SPACE.lastIndex = from;
  return SPACE.test(text) ? SPACE.lastIndex : from;
}

function tokenAt(sql: string, start: number, syntax: SqlSyntax): Token {
  if (!sql.startsWith('/*', start)) {
    for (const [type, pattern] of PATTERNS.get(syntax) ?? patternsOf(syntax)) {
      pattern.lastIndex = start;
      if (pattern.test(sql)) return cut(sql, type, start, pattern.lastIndex);
    }
  }
  return cut(sql, 'comment', start, blockCommentEnd(sql, start, syntax.nestedComments));
}

function cut(sql: string, type: TokenType, start: number, end: number): Token {
  const text = sql.slice(start, end);
  return { type, text, key: type === 'word' || type === 'symbol' ? text.toLowerCase() : '', start, end };
}

function blockCommentEnd(sql: string, start: number, nests: boolean): number {
  let depth = 1;
  COMMENT_MARK.lastIndex = start + 2;
  for (let mark = COMMENT_MARK.exec(sql); mark; mark = COMMENT_MARK.exec(sql)) {
    if (mark[0] === '*/') depth--;
    else if (nests) depth++;
    if (depth === 0) return COMMENT_MARK.lastIndex;
  }
  return sql.length;
}

/** A quoted name or a string without its quotes; any other text as it is. */
export function unquote(text: string): string {
  const quote = text[0];
  if (quote !== '"' && quote !== '`' && quote !== "'") return text;
  return text.slice(1, text.length > 1 && text.endsWith(quote) ? -1 : undefined).replaceAll(quote + quote, quote);
}

/** The name that the engine knows a word or quoted token by. */
export function identifierOf(token: Token, syntax: SqlSyntax): string {
  if (!syntax.foldsNames) return unquote(token.text);
  return truncatedName(
    token.type === 'word' ? token.text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : unquote(token.text),
  );
}

const NAME_BYTES = new Uint8Array(63);
const UTF8 = new TextEncoder();

/** PostgreSQL keeps the first 63 bytes of a name. */
export function truncatedName(name: string): string {
  return name.length * 3 <= NAME_BYTES.length ? name : name.slice(0, UTF8.encodeInto(name, NAME_BYTES).read);
}

export function isIdentifier(token: Token | undefined): token is Token {
  return token?.type === 'word' || token?.type === 'quoted';
}
