import { createHash } from 'node:crypto';
import type { HintedStatement } from '../hints/script.js';
import { type SqlSyntax, type Token, tokenize } from '../sql/lexer.js';

const VALUE = '?';
const VALUE_TYPES: ReadonlySet<Token['type']> = new Set(['string', 'number', 'parameter']);
const VALUE_WORDS = /^(?:true|false|null)$/;
/** A sign after one of these belongs to its number. */
const BEFORE_SIGN = /^(?:[^\w)\]]+|select|and|or|between|when|then|else|like)$/;
/** Drivers number the statements and cursors that they name. */
const NAMING = /^(?:prepare|declare)$/;
/** The numbers in `ORDER BY 2 DESC, 1` are columns. */
const BEFORE_ORDINAL = /\bby(?: \d+(?: asc| desc)? ,)*$/;
const LONGEST_ORDINALS = 60;
const VALUE_LIST = /(\bin \(|\[) (\?(?: :: \w+)?)(?: , \?(?: :: \w+)?)+/g;
const REPEATED_ROW = /(\((?:[^()]|\([^()]{0,200}\)){1,2000}\))(?: , \1)+/g;

/** The same for all calls of a query: literals, the length of their lists, case, spacing and comments do not count. */
export function fingerprintOf({ statement, hints }: HintedStatement): string {
  const words: string[] = [];
  for (const token of statement.tokens) {
    if (!isValue(token, words)) {
      words.push(token.key || token.text);
      continue;
    }
    if (/^[+-]$/.test(words.at(-1) ?? '') && BEFORE_SIGN.test(words.at(-2) ?? '')) words.pop();
    words.push(VALUE);
  }
  const text = words.join(' ').replace(VALUE_LIST, '$1 $2').replace(REPEATED_ROW, '$1');
  const hintTexts = hints.map((hint) => hint.text.replace(/\s+/g, ' ').replace(/ ?([(),=]) ?/g, '$1'));
  return digest([text, ...hintTexts].join('\n'));
}

function isValue({ type, key }: Token, before: readonly string[]): boolean {
  if (before.length === 1 && NAMING.test(before[0] as string)) return true;
  if (type === 'number' && /^(?:by|,)$/.test(before.at(-1) ?? ''))
    return !BEFORE_ORDINAL.test(before.slice(-LONGEST_ORDINALS).join(' '));
  return VALUE_TYPES.has(type) || (VALUE_WORDS.test(key) && !/^(?:is|not)$/.test(before.at(-1) ?? ''));
}

/** Twelve hexadecimal digits. */
export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

/** A quote or comment that is never closed swallows whatever follows it. */
export function endsInsideQuote(sql: string, syntax: SqlSyntax): boolean {
  return tokenize(`${sql}\n;`, syntax).at(-1)?.type !== 'terminator';
}
