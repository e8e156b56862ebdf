import { partitionPoint } from '../collections.js';
import type { Edit, Fix } from '../hints/types.js';
import type { Span } from '../sql/lexer.js';

/** A run of SQL, and the span of the file that it comes from. */
export interface SqlPiece extends Span {
  readonly text: string;
  /** The file has it character for character. */
  readonly verbatim?: boolean;
  /** What it is written in. A piece without one is made up, and no fix may touch it. */
  readonly literal?: HostLiteral;
}

/** A string literal or a run of XML text. */
export interface HostLiteral {
  /** `text` as it must be written there; undefined where it cannot be. */
  escape(text: string): string | undefined;
}

/** SQL put together from pieces, with the way back to the file. */
export interface Assembly {
  readonly sql: string;
  spanInFile(span: Span): Span;
  fixInFile(fix: Fix): Fix;
}

/** As the SQL lexer knows templates: text that is unknown, and a place where text may be left out. */
export const UNKNOWN_TEXT = '{{}}';
export const CONDITION = ' {% %} ';

/** A text for people, without those marks. */
export function readable(sql: string): string {
  return sql.replaceAll(UNKNOWN_TEXT, '…').replaceAll(CONDITION, ' ');
}

const PLAIN_SQL: HostLiteral = { escape: (text) => text };

export function verbatimPiece(file: string, { start, end }: Span, literal: HostLiteral = PLAIN_SQL): SqlPiece {
  return { text: file.slice(start, end), start, end, verbatim: true, literal };
}

export function madeUpPiece(text: string, { start, end }: Span): SqlPiece {
  return { text, start, end };
}

/** Splits a verbatim piece where `pattern` matches. `replacement` gives the match's text, its parts, or nothing to keep it. */
export function replacedIn<Part = SqlPiece>(
  piece: SqlPiece,
  pattern: RegExp,
  replacement: (match: RegExpExecArray, span: Span) => string | readonly Part[] | undefined,
): (SqlPiece | Part)[] {
  if (!piece.verbatim) return [piece];
  const parts: (SqlPiece | Part)[] = [];
  let done = piece.start;
  const keepUpTo = (end: number): unknown =>
    end > done &&
    parts.push({ ...piece, text: piece.text.slice(done - piece.start, end - piece.start), start: done, end });
  for (const match of piece.text.matchAll(pattern)) {
    const span = { start: piece.start + match.index, end: piece.start + match.index + match[0].length };
    const replaced = replacement(match, span);
    if (replaced === undefined) continue;
    keepUpTo(span.start);
    parts.push(...(typeof replaced === 'string' ? [{ text: replaced, literal: piece.literal, ...span }] : replaced));
    done = span.end;
  }
  keepUpTo(piece.end);
  return parts;
}

export function assemble(pieces: readonly SqlPiece[]): Assembly {
  let length = 0;
  const placed = pieces.map((piece) => {
    length += piece.text.length;
    return { piece, at: length - piece.text.length };
  });
  const indexAt = (offset: number): number => Math.max(0, partitionPoint(placed, ({ at }) => at <= offset) - 1);

  function inFile(offset: number, side: keyof Span): number {
    const { piece, at = 0 } = placed[indexAt(side === 'end' ? offset - 1 : offset)] ?? {};
    return piece?.verbatim ? piece.start + offset - at : (piece?.[side] ?? 0);
  }

  function spanInFile(span: Span): Span {
    const start = inFile(span.start, 'start');
    // A constant or an included fragment may stand anywhere in the file.
    return { start, end: span.end > span.start ? Math.max(start, inFile(span.end, 'end')) : start };
  }

  function editInFile(edit: Edit, literal: HostLiteral): Edit | undefined {
    const touched = placed.slice(indexAt(edit.start), indexAt(Math.max(edit.start, edit.end - 1)) + 1);
    const text = literal.escape(edit.text);
    if (text === undefined) return undefined;
    if (touched.every(({ piece }) => piece.literal === literal)) return { ...spanInFile(edit), text };
    // Text can also go in right at the literal's end.
    const end = inFile(edit.start, 'end');
    const appends = edit.start === edit.end && pieces[indexAt(edit.start - 1)]?.literal === literal;
    return appends ? { start: end, end, text } : undefined;
  }

  /** An edit in another literal could move a hint into or out of a condition, or change other statements. */
  function fixInFile(fix: Fix): Fix {
    const leading = fix.edits.find(({ start, end }) => end > start) ?? fix.edits[0];
    const literal = leading && pieces[indexAt(leading.start)]?.literal;
    const edits = fix.edits.flatMap((edit) => (literal && editInFile(edit, literal)) ?? []);
    return edits.length === fix.edits.length ? { ...fix, edits } : withoutEdits(fix);
  }

  return { sql: pieces.map(({ text }) => text).join(''), spanInFile, fixInFile };
}

export function withoutEdits(fix: Fix): Fix {
  return { ...fix, edits: [], safe: false };
}

/** SQL that is put together from pieces of `outer`'s SQL. */
export function within(outer: Assembly, pieces: readonly SqlPiece[]): Assembly {
  const inner = assemble(pieces);
  return {
    sql: inner.sql,
    spanInFile: (span) => outer.spanInFile(inner.spanInFile(span)),
    fixInFile: (fix) => outer.fixInFile(inner.fixInFile(fix)),
  };
}

export function excerptOf(outer: Assembly, span: Span): Assembly {
  return within(outer, [verbatimPiece(outer.sql, span)]);
}
