// A log's statements and hints, without the customers' data in them.
import { mapStrings } from '../collections.js';
import { dialectFor } from '../dialects/index.js';
import type { DialectName } from '../plan/types.js';
import { redactAll } from '../redact/index.js';
import { masked } from '../redact/mask.js';
import { maskSql, valuesInSql } from '../redact/sql.js';
import { ESCAPING_STRING, type SqlSyntax } from '../sql/lexer.js';
import type { HintWords } from './examine.js';
import { endsInsideQuote } from './fingerprint.js';

const WORD = /[\p{L}\p{N}_]+/gu;

export function maskedStatement(sql: string, dialect: DialectName): string {
  const values = readingsOf(sql, dialectFor(dialect).sql).flatMap((syntax) => [...valuesInSql(sql, syntax)]);
  return shortMasks(masked(sql, values));
}

/** With `standard_conforming_strings = off`, which no log shows, `\'` is a quote inside a string and not its end. */
function readingsOf(sql: string, syntax: SqlSyntax): SqlSyntax[] {
  if (!sql.includes("\\'")) return [syntax];
  const escaping = { ...syntax, quotes: { ...syntax.quotes, "'": ESCAPING_STRING } };
  return endsInsideQuote(sql, escaping) ? [syntax] : [syntax, escaping];
}

export function maskedHint(hint: HintWords, sql: string, dialect: DialectName): HintWords {
  const { result } = redactAll(hint, { sql: { name: '', text: sql } }, { dialects: [dialect] });
  const prose = proseIn(result, sql, dialect);
  const withoutProse = (text: string): string => text.replace(WORD, (word) => (prose.has(word) ? '?' : word));
  return mapStrings(result, (text, keys) => (isSentence(keys) ? shortMasks(withoutProse(text)) : text));
}

function isSentence(keys: readonly string[]): boolean {
  return keys.at(-1) !== 'verdict' && keys.at(-1) !== 'code';
}

/** A remark in a hint comment is reported as a faulty hint. Only a known keyword gets as far as a syntax error. */
function proseIn({ text, cause }: HintWords, sql: string, dialect: DialectName): Set<string> {
  if (!cause || cause.code === 'syntax-error') return new Set();
  const shown = new Set(maskSql(sql, dialectFor(dialect).sql).match(WORD));
  return new Set(text.match(WORD)?.filter((word) => !shown.has(word)));
}

/** A mask as long as its literal would tell the literal's length. */
function shortMasks(text: string): string {
  return text.replace(/\?[?\s]*\?/g, '?');
}
