import type { Node } from 'web-tree-sitter';
import type { Span } from '../../sql/lexer.js';
import { type HostLiteral, replacedIn, type SqlPiece, verbatimPiece } from '../assembly.js';
import type { HostLanguage, Quoting } from './language.js';

/** Computed text inside a literal: an expression, or a name that the grammar did not parse. */
export interface Interpolation extends Span {
  readonly expression: Node | string;
}

/** Any other child of a literal is an interpolation. */
const TEXT_NODE = /content|fragment|escape|_(?:start|end|quote)$|nowdoc_string/;
const ESCAPES = {
  backslash: /\\(?:u\{[\da-f]{1,5}\}|u[\da-f]{4}|x[\da-f]{2}|\r\n|.)/gis,
  quote: /\\['\\]/g,
  doubled: /""/g,
} as const;
const LETTERS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', f: '\f', s: ' ', '\n': '', '\r\n': '' };

export function spanOf({ startIndex, endIndex }: Node): Span {
  return { start: startIndex, end: endIndex };
}

/** A literal's value. `body` is a Ruby heredoc's, which stands apart from its opening. */
export function readLiteral(
  file: string,
  node: Node,
  language: HostLanguage,
  body?: Node,
): (SqlPiece | Interpolation)[] {
  const written = file.slice(node.startIndex, node.endIndex);
  const quoting = language.quotings.find(({ opening }) => opening.test(written));
  const opening = quoting?.opening.exec(written)?.[0];
  if (!quoting || opening === undefined) return [];
  const holder = body ?? node.childForFieldName('value') ?? node;
  const closingLength = opening.startsWith('%') ? 1 : opening.replace(/[^"'`#]/g, '').length;
  const inside =
    holder === node
      ? { start: node.startIndex + opening.length, end: node.endIndex - closingLength }
      : { start: holder.startIndex, end: body?.lastChild?.startIndex ?? holder.endIndex };

  const literal = literalOf(file.slice(inside.start, inside.end), opening, quoting);
  const parts: (SqlPiece | Interpolation)[] = [];
  let done = inside.start;
  function addTextUpTo(end: number): void {
    let pieces = [verbatimPiece(file, { start: done, end }, literal)];
    const { escapes } = quoting as Quoting;
    if (escapes) pieces = pieces.flatMap((piece) => replacedIn(piece, ESCAPES[escapes], ([mark]) => unescaped(mark)));
    if (language.doublesBraces?.test(opening as string))
      pieces = pieces.flatMap((piece) => replacedIn(piece, /\{\{|\}\}/g, ([braces]) => braces.charAt(0)));
    parts.push(...pieces.flatMap((piece) => withBareNames(piece, language)));
  }
  for (const child of holder.namedChildren) {
    if (TEXT_NODE.test(child.type)) continue;
    // PHP's braces are no part of the expression's node.
    const margin = file[child.startIndex - 1] === '{' && child.previousSibling?.type === '{' ? 1 : 0;
    addTextUpTo(child.startIndex - margin);
    done = child.endIndex + margin;
    const expression =
      child.type === 'interpolation' ? child.namedChildren.find(({ type }) => type !== 'interpolation_brace') : child;
    parts.push({ ...spanOf(child), expression: expression ?? child });
  }
  addTextUpTo(inside.end);
  return parts;
}

function withBareNames(piece: SqlPiece, { bareInterpolation }: HostLanguage): (SqlPiece | Interpolation)[] {
  if (!bareInterpolation) return [piece];
  return replacedIn<Interpolation>(piece, bareInterpolation, ({ groups }, span) => [
    { ...span, expression: groups?.name ?? '' },
  ]);
}

function unescaped(mark: string): string | undefined {
  const rest = mark.slice(1);
  if (/^[ux]./.test(rest)) return String.fromCodePoint(Number.parseInt(rest.replace(/[ux{}]/g, ''), 16));
  // An escape that the language does not know keeps its backslash.
  return LETTERS[rest] ?? (/^["'`\\$#{]$/.test(rest) ? rest : undefined);
}

function literalOf(content: string, opening: string, { escapes }: Quoting): HostLiteral {
  const quote = /["'`]$/.exec(opening)?.[0];
  const spansLines = /(?<!\\\r?)\n/.test(content);
  const escapedAs = (mark: string): string | undefined => {
    if (mark === '\\') return escapes === 'backslash' || escapes === 'quote' ? '\\\\' : mark;
    if (mark === '\n' || mark === '\r')
      return spansLines ? mark : escapes === 'backslash' ? JSON.stringify(mark).slice(1, -1) : undefined;
    if (mark !== quote) return mark;
    return escapes && (escapes === 'doubled' ? mark + mark : `\\${mark}`);
  };
  return {
    escape(text) {
      const escaped = Array.from(text, escapedAs);
      // These could open an interpolation or a format specifier, and a parenthesis could close Ruby's %q(…).
      const isRisky = /[${}%]|#@/.test(text) || (opening.startsWith('%') && /[^\w\s]/.test(text));
      return isRisky || escaped.includes(undefined) ? undefined : escaped.join('');
    },
  };
}
