import { closingQuote, unquote } from './quotes.js';

/** The words of an operator's line: `Index Scan using INDEX on schema.OBJECT ALIAS`. */
export interface Head {
  readonly name: string;
  readonly index: string | undefined;
  /** The table, function, CTE or index after `on`, unqualified. */
  readonly object: string | undefined;
  readonly alias: string | undefined;
  /** Where the words end and any bracketed numbers begin. */
  readonly end: number;
}

interface Cursor {
  readonly text: string;
  at: number;
}

// Operators are capitalised, and an unquoted name never is.
const OPERATOR_NAME = /[A-Za-z][\w-]*(?: (?:[A-Z][\w-]*|table(?= Scan)|\((?:Not-In|Gather Exchange)\))){0,8}/y;
const BLANK = 0x20;
const DOUBLE_QUOTE = 0x22;
const OPEN_BRACKET = 0x28;
const DOT = 0x2e;

export function readHead(text: string): Head {
  OPERATOR_NAME.lastIndex = 0;
  const cursor: Cursor = { text, at: OPERATOR_NAME.test(text) ? OPERATOR_NAME.lastIndex : 0 };
  const name = text.slice(0, cursor.at);
  if (name.endsWith('Custom Scan')) skipProvider(cursor);

  let index = skip(cursor, ' using ') ? readName(cursor) : undefined;
  let object = skip(cursor, ' on ') ? readObject(cursor) : undefined;
  // GPORCA prints `Dynamic Index Scan on INDEX on TABLE`.
  if (object !== undefined && skip(cursor, ' on ')) {
    index = object;
    object = readObject(cursor);
  }
  // Greenplum 4 prints `Subquery Scan ALIAS`, without `on`.
  const takesAlias = object !== undefined || name === 'Subquery Scan';
  const alias = takesAlias ? readNextName(cursor) : undefined;
  return { name, index, object, alias, end: cursor.at };
}

function skip(cursor: Cursor, words: string): boolean {
  if (!cursor.text.startsWith(words, cursor.at)) return false;
  cursor.at += words.length;
  return true;
}

function skipProvider(cursor: Cursor): void {
  const end = cursor.text.indexOf(')', cursor.at);
  if (end >= 0 && cursor.text.startsWith(' (', cursor.at)) cursor.at = end + 1;
}

function readObject(cursor: Cursor): string | undefined {
  // Hologres's stand-in for a partitioned table's name.
  if (skip(cursor, 'Partitioned Table')) return readNextName(cursor);
  return readName(cursor);
}

function readNextName(cursor: Cursor): string | undefined {
  const { text, at } = cursor;
  const first = text.charCodeAt(at + 1);
  if (text.charCodeAt(at) !== BLANK || first === BLANK || first === OPEN_BRACKET) return undefined;
  cursor.at++;
  return readName(cursor);
}

/** Reads `a.b."c"` and gives its last part. */
function readName(cursor: Cursor): string | undefined {
  const { text } = cursor;
  for (let start = cursor.at; ; start = cursor.at + 1) {
    const end = nameEnd(text, start);
    if (end <= start) return undefined;
    cursor.at = end;
    if (text.charCodeAt(end) !== DOT) return unquote(text.slice(start, end));
  }
}

function nameEnd(text: string, start: number): number {
  return text.charCodeAt(start) === DOUBLE_QUOTE ? closingQuote(text, '"', start + 1) + 1 : wordEnd(text, start);
}

function wordEnd(text: string, start: number): number {
  let end = start;
  while (end < text.length && text.charCodeAt(end) !== BLANK && text.charCodeAt(end) !== DOT) end++;
  return end;
}

/** The schema ahead of the table's name, which only VERBOSE prints. */
export function schemaOf(head: string): string | undefined {
  const cursor: Cursor = { text: head, at: readHead(head).name.length };
  if (skip(cursor, ' using ')) readName(cursor);
  if (!skip(cursor, ' on ')) return undefined;
  const end = nameEnd(head, cursor.at);
  return head.charCodeAt(end) === DOT ? unquote(head.slice(cursor.at, end)) : undefined;
}

/** The bracketed groups after an operator's words, where no name can pass for a number. */
export function figuresOf(head: string): string {
  return head.slice(readHead(head).end);
}
