// Reading a call's SQL and plan takes far longer than these patterns do. Calls with one key are read once, so a key
// leaves out only what can change neither the query, its decisions nor a verdict. What it keeps needlessly costs time.
import { digest } from './fingerprint.js';
import type { LoggedCall } from './logs/format.js';

/** Digits that are neither part of a name nor a decision. Looking behind only after the first halves the search's time. */
const DIGITS = String.raw`\d(?<=[ ,(=<>[+-].)(?<!(?:Workers Planned|Subplans Removed|selected|to scan)"?: .)[\d.]*`;

/** Only the lexer knows where strings end in a statement with these. */
const ESCAPES = /\\|\$\w*\$/;
const IN_STATEMENT = new RegExp(
  [
    // Kept: quoted names, comments that may be meant as hints, and the columns of `ORDER BY 2`.
    String.raw`("[^"]*"|\x60[^\x60]*\x60|#.*|--.*\+.*|/\*(?=(?:[^*]|\*(?!/)){0,200}?[+(])[^]*?(?:\*/|$)|\b[bB][yY](?:[\s,]+\d+(?: \w{3,4}\b)?)+)`,
    // Only the mark that opens these is kept.
    String.raw`(--).*|(/\*)[^]*?(?:\*/|$)|(')[^']*'`,
    DIGITS,
  ].join('|'),
  'g',
);

/** What the run measured, and the columns, which follow from the statement. */
const IDLE_LINE = String.raw`\n *(?:Output|Query Identifier|Index Searches|Buffers|Rows Removed by|Heap |Sort Method|Buckets|Batches|Worker \d|Hits|I/O|WAL)[^\n]*`;
const IN_PLAN = new RegExp(
  [
    // A cost of eleven digits marks an operator that is switched off.
    String.raw`\(cost=(?!\d{11})[^\n]*`,
    IDLE_LINE,
    String.raw`'[^'\n]*'`,
    DIGITS,
  ].join('|'),
  'g',
);

const ROWS_HINT = /\brows\s*\(/i;
const ESTIMATES = /rows=\d+ width|Plan Rows"?: \d+/g;

/** The key of an entry that lost its last lines is a prefix of the whole one's. */
export function cacheKeyOf({ sql, plan, everyDigitCounts }: LoggedCall): string {
  if (everyDigitCounts) return digest(`${sql}\0${plan}`);
  const statement = ESCAPES.test(sql) ? sql : sql.replace(IN_STATEMENT, '$1$2$3$4?');
  if (plan === undefined) return statement;
  const estimates = ROWS_HINT.test(statement) ? plan.match(ESTIMATES) : '';
  return `${statement}\0${plan.replace(IN_PLAN, '')}${estimates}`;
}

/** The literals and parameters of a call. Undefined where the log leaves the parameters out. */
export function valuesOf({ sql, parameters }: LoggedCall): string | undefined {
  if (parameters === undefined && /\$\d/.test(sql)) return undefined;
  const values = Array.from(sql.matchAll(IN_STATEMENT), ([text]) => (/^(?:--|\/\*)/.test(text) ? '' : text));
  return values.join('') + parameters;
}
