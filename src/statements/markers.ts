import type { Span } from '../sql/lexer.js';
import type { FileContents } from './types.js';

const BRACKET_WORD = /\[\s*(?:broadcast|shuffle|bucket|colocate|unreorder|skew)\b/.source;
const HINT_TABLE = /\\?"?hint_plan\\?"?\.\\?"?hints\b/.source;

/** Whatever may be a hint, even a misspelt one. Text without it need not be parsed. */
export const HINT_SIGN = new RegExp(
  String.raw`/\*\s*\+|--\s?\+\s*\w+\(|\bjoin\s*\[|${BRACKET_WORD}|\[_[A-Z_]{4,14}_\]|\b(?:into|update|copy)\s+${HINT_TABLE}`,
  'i',
);

/** The query builders' methods that take a hint without its comment. */
export const BUILDER_METHOD =
  /\b(?:hintComment|with_hint|with_statement_hint|optimizer_hints|addQueryHint|hints\.New|setHint|setComment|QueryHint)\b/;

/** A hint comment that has lost its plus. */
const PLAIN_COMMENT_HINT = /\/\*\s*\w+\(/;

/** Only what can hardly be anything else, such as the media type `application/*+json`. */
const MARKER = new RegExp(
  String.raw`/\*\+(?!(?:json|xml)\b)(?=\s*[\w$%#{]|\s+["'\x60]|\s*\\n)|(?<=\bselect ?)/\*\+|(?<=\bjoin\s{0,9})${BRACKET_WORD}`,
  'gi',
);

/** The hint table as pg_dump writes it, with at least one row. */
const COPIED_ROWS = new RegExp(String.raw`^copy\s+${HINT_TABLE}[^;\n]*;\r?\n(?!\\\.)`, 'gim');

export const UNREAD = {
  code: 'hint-not-read',
  message: 'this looks like a hint, but hintcheck cannot read the SQL around it',
} as const;

/** For passing over most of a repository's files. */
export function mayHoldHints(text: string, path: string): boolean {
  return HINT_SIGN.test(text) || (/\.(?:sql|xml)$/i.test(path) ? PLAIN_COMMENT_HINT : BUILDER_METHOD).test(text);
}

export function markersIn(text: string, offset = 0): Span[] {
  return spansOf(MARKER, text, offset);
}

export function copiedHintRowsIn(script: string): Span[] {
  return spansOf(COPIED_ROWS, script, 0);
}

function spansOf(pattern: RegExp, text: string, offset: number): Span[] {
  return Array.from(text.matchAll(pattern), ({ 0: marker, index }) => ({
    start: offset + index,
    end: offset + index + marker.length,
  }));
}

/** The markers that are in no comment or bracket of a statement. */
export function unreadMarkers({ statements, markers }: FileContents): Span[] {
  if (markers.length === 0) return [];
  const read = new Set<number>();
  for (const { hinted, spanInFile } of statements.flatMap(({ variants }) => variants)) {
    const { comments, brackets } = hinted.statement;
    const inner = comments.flatMap(({ text, start }) => markersIn(text, start));
    for (const { start } of [...comments, ...inner, ...brackets]) read.add(spanInFile({ start, end: start }).start);
  }
  return markers.filter(({ start }) => !read.has(start));
}
