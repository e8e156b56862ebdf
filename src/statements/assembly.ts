import { partitionPoint } from '../collections.js';
import type { Edit, Fix } from '../hints/types.js';
import type { Span } from '../sql/lexer.js';

/** A run of SQL, and the span of the file that it comes from. */
export interface SqlPiece extends Span {
  readonly text: string;
  /** The file has it character for character. */
  readonly verbatim?: boolean;
}

/** SQL put together from pieces, with the way back to the file. */
export interface Assembly {
  readonly sql: string;
  spanInFile(span: Span): Span;
  fixInFile(fix: Fix): Fix;
}

const NEEDS_ESCAPE = /[<&]|\]\]>/;

export function verbatimPiece(file: string, start: number, end: number): SqlPiece {
  return { text: file.slice(start, end), start, end, verbatim: true };
}

export function assemble(pieces: readonly SqlPiece[]): Assembly {
  let length = 0;
  const placed = pieces.map((piece) => {
    length += piece.text.length;
    return { ...piece, at: length - piece.text.length };
  });
  const pieceAt = (offset: number): (typeof placed)[number] | undefined =>
    placed[partitionPoint(placed, ({ at }) => at <= offset) - 1];

  function inFile(offset: number, side: keyof Span): number {
    const piece = pieceAt(side === 'end' ? offset - 1 : offset);
    return piece?.verbatim ? piece.start + offset - piece.at : (piece?.[side] ?? 0);
  }

  /** An edit across markup could move a hint into or out of a condition, so only those within one text are kept. */
  function fixInFile(fix: Fix): Fix {
    const piece = pieceAt(fix.edits[0]?.start ?? 0);
    const fits = ({ start, end, text }: Edit): boolean =>
      piece !== undefined && start >= piece.at && end <= piece.at + piece.text.length && !NEEDS_ESCAPE.test(text);
    if (!piece?.verbatim || !fix.edits.every(fits)) return { ...fix, edits: [], safe: false };
    const shift = piece.start - piece.at;
    return {
      ...fix,
      edits: fix.edits.map(({ start, end, text }) => ({ start: start + shift, end: end + shift, text })),
    };
  }

  return {
    sql: pieces.map(({ text }) => text).join(''),
    spanInFile(span: Span): Span {
      const start = inFile(span.start, 'start');
      // An included fragment may stand anywhere in the file.
      return { start, end: Math.max(start, inFile(span.end, 'end')) };
    },
    fixInFile,
  };
}
