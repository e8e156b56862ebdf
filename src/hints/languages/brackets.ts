import { isIdentifier, type Token, unquote } from '../../sql/lexer.js';
import type { Demand, Skew } from '../demands.js';
import { fixOf, inserting, removing, rewrite } from '../edits.js';
import { type BracketText, type Hint, ignored, invalid, type Objection } from '../hint.js';
import { nearest } from '../spelling.js';

export type BracketReading = { readonly demand: Demand } | { readonly flaw: Objection };

export function bracketHint(text: string, bracket: BracketText, reading: BracketReading): Hint {
  const { start, end, tokens } = bracket;
  return { start, end, text: text.slice(start, end), keyword: tokens[0]?.text ?? '', names: [], ...reading };
}

/** The engine rejects a word that it does not know here. */
export function unknownWord(bracket: BracketText, known: readonly string[]): { flaw: Objection } {
  const word = bracket.tokens[0]?.text ?? '';
  const meant = nearest(word, known) ?? known.find((one) => word.toLowerCase().startsWith(one.toLowerCase()));
  const fix = meant === undefined ? undefined : rewrite(bracket, `[${meant}]`, 'suggested');
  return { flaw: invalid('unknown-keyword', `these brackets take one of ${known.join(', ')}`, { fix }) };
}

/** `JOIN t [broadcast]` runs, and does nothing. */
export function joinWordAfterTable(text: string, bracket: BracketText): { flaw: Objection } {
  const written = text.slice(bracket.start, bracket.end);
  const edits = bracket.join && [inserting(bracket.join.keyword.end, ` ${written}`), removing(text, bracket)];
  // A join takes one hint.
  const isTaken = /^\s*(?:\[|\/\*\+)/.test(text.slice(bracket.join?.keyword.end, bracket.start));
  const fix =
    edits && fixOf(`JOIN ${written} ${bracket.relation?.table ?? '…'}`, edits, isTaken ? 'suggested' : 'safe');
  const message = 'brackets after a table hold table hints; a join hint goes right after JOIN';
  return { flaw: ignored('misplaced-hint', message, { fix }) };
}

/** Reads `t.c(1,2)`. Undefined where the column or the values are missing. */
export function skewOf(tokens: readonly Token[]): Skew | undefined {
  const open = tokens.findIndex(({ key }) => key === '(');
  const column = tokens.slice(0, Math.max(open, 0));
  const isColumn =
    column.length % 2 === 1 && column.every((token, at) => (at % 2 === 0 ? isIdentifier(token) : token.key === '.'));
  if (!isColumn || tokens[open + 1]?.key === ')') return undefined;
  const table = column.at(-3);
  const hasSignedValue = tokens.slice(open).some(({ key }) => key === '-' || key === '+');
  return { table: table && unquote(table.text), hasSignedValue };
}
