// Every quoted text and every number is taken for a literal unless it is known to be a name or a measurement.
import type { Span } from '../sql/lexer.js';
import { unframed } from './framing.js';
import { MEASUREMENTS } from './measurements.js';
import { bareValuesIn } from './settings.js';

const TOKEN = new RegExp(
  [
    `(?<kept>${MEASUREMENTS.map(({ source }) => source).join('|')}|(?<=[A-Za-z])'(?:s|t|d|m|re|ve|ll) )`,
    // These show data without quotes, or start in the middle of a value.
    /(?<=\bMCV: |LINE \d{1,9}: \.\.\.|Failing row contains |Key \([^()\n]{1,200}\)=)(?<data>.+)/.source,
    // The comments of an echoed statement. A plan draws with dashes, and reports on plan advice in comments.
    /(?<=(?<![-|+])--)(?!-|\+|\(|\[|Physical|hash[A-Z]|filter\(|NestedLoop)(?<lineComment>[^\r\n]+)/.source,
    /(?<=\s#)(?<hashComment> +[^\s\d].*)/.source,
    /(?<=\/\*)(?!\s*\+| (?:not |partially )?matched)(?<blockComment>[\s\S]*?)(?=\*\/|(?![\s\S]))/.source,
    /(?<quote>['"]|(?<![\w$])\$(?:[A-Za-z_\u00a1-\uffff][\w\u00a1-\uffff]{0,60})?\$)/.source,
    /(?<number>(?<![\w$#\u0080-\u009f\u00a1-\u1fff\u3400-\u9fff])\d[\w.]*)/.source,
  ].join('|'),
  'gm',
);

/** A quote followed by anything else is inside a value: engines do not all escape it. */
const AFTER_CLOSING_QUOTE = /[\s),.:;\]}|=<>!+*/"'\\-]|^$/;

const QUOTED = /"(?<name>[^"\n]{1,200})"/g;
const BEFORE_NAME = /(?:\b(?:on|using|(?<!distinct )from|join|into|update|as)\s+|[\w"]\.)$/i;
const AFTER_NAME = /^(?:\.["A-Za-z_]| +\((?:cost|actual))/;
/** On these lines of a PostgreSQL-style plan, double quotes only ever hold names. */
const NAMING_LINE = /^[ |]*(?:-> +)?(?:[A-Z][\w-]* ){0,4}(?:(?:Cond|Filter|Key|Output) ?:|Scan (?:on|using)) .*/gm;
const NAME_CONTEXT = 20;

/** The double-quoted texts that `texts` show to be names. To Doris and StarRocks any other is a string. */
export function quotedNames(texts: readonly string[]): Set<string> {
  const names = new Set<string>();
  const add = ({ groups }: RegExpExecArray): unknown => names.add(groups?.name?.trim() ?? '');
  for (const view of texts.map(unframed)) {
    for (const quoted of view.matchAll(QUOTED)) if (standsAsName(view, quoted)) add(quoted);
    for (const [line] of view.matchAll(NAMING_LINE)) {
      for (const quoted of line.replace(/'[^']*'/g, '').matchAll(QUOTED)) add(quoted);
    }
  }
  return names;
}

function standsAsName(view: string, { index, 0: token }: RegExpExecArray): boolean {
  const following = view.slice(index + token.length, index + token.length + NAME_CONTEXT);
  if (/^\s*[=<>!)]/.test(following) && view[index - 1] !== '.') return false;
  return BEFORE_NAME.test(view.slice(Math.max(0, index - NAME_CONTEXT), index)) || AFTER_NAME.test(following);
}

/**
 * Where the values stand, without their quotes. They may overlap, and one line may hold millions.
 * `isStandard` says that a backslash escapes nothing outside E'…'.
 */
export function* literalsIn(text: string, names: ReadonlySet<string>, isStandard = false): Generator<Span> {
  const view = unframed(text);
  const tokens = new RegExp(TOKEN);
  for (let token = tokens.exec(view); token; token = tokens.exec(view)) {
    const { kept, quote } = token.groups ?? {};
    if (kept) continue;
    if (!quote) {
      yield { start: token.index, end: tokens.lastIndex };
      continue;
    }
    const escapes = !isStandard || /^\W?e$/i.test(view.slice(Math.max(0, token.index - 2), token.index));
    const span = { start: tokens.lastIndex, end: closingQuote(view, quote, tokens.lastIndex, escapes) };
    if (quote !== '"' || !names.has(view.slice(span.start, span.end).trim())) yield span;
    tokens.lastIndex = span.end + quote.length;
  }
  yield* bareValuesIn(view);
}

/** In doubt the value goes on, to the end of the text if need be. */
function closingQuote(view: string, quote: string, start: number, escapes: boolean): number {
  for (let at = view.indexOf(quote, start); at >= 0; at = view.indexOf(quote, at + 1)) {
    if (quote.length > 1) return at;
    const next = view.charAt(at + 1);
    if (next === quote) at++;
    else if (!(escapes && isEscaped(view, at)) && AFTER_CLOSING_QUOTE.test(next)) return at;
  }
  return view.length;
}

function isEscaped(view: string, at: number): boolean {
  let first = at;
  while (view[first - 1] === '\\') first--;
  return (at - first) % 2 === 1;
}

/** Doris and StarRocks print a value's own quotes unescaped, so each line is also read alone, to its end if in doubt. */
export function* quotedOnEachLine(text: string): Generator<Span> {
  for (const { 0: rest, index } of text.matchAll(/'.*/g)) {
    const quotes = Array.from(rest.matchAll(/'/g), (quote) => index + quote.index);
    if (quotes.length % 2 === 1) yield { start: index + 1, end: index + rest.length };
    for (let at = 1; at < quotes.length; at += 2)
      yield { start: (quotes[at - 1] as number) + 1, end: quotes[at] as number };
  }
}
