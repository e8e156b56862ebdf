import { type Assembly, madeUpPiece, replacedIn, UNKNOWN_TEXT, verbatimPiece, within } from '../assembly.js';
import type { HostLanguage } from './language.js';

/** A placeholder after these is a value. Anywhere else, it is a format's and stands for any text. */
const BEFORE_VALUE = /(?:[=<>,(+*/|-]|\b(?:select|limit|offset|i?like|between|and|in|then|else|when|interval))\s*$/i;
const QUOTED = /'[^']*'/;
const NUMBERED = /\?(?<number>\d+)/;
/** What a format elsewhere, or a query builder, fills in. */
const FORMAT_MARK = /%(?:\d+\$)?[sdvIL]\b|%\(\w+\)s|(?<![{$#])\{\w*\}(?!\})|\?\?|<\w+>/;
/** The dynamic SQL of a MyBatis annotation. */
const MYBATIS_TAG = /<\/?(?:script|if|where|set|trim|foreach|choose|when|otherwise|bind)\b[^<>]*>/;

/** Rewrites a driver's placeholders as the lexer knows them, and the marks of a format as unknown text. */
export function withPlainPlaceholders(text: Assembly, { placeholders }: HostLanguage): Assembly {
  const own = placeholders ? [`(?<own>(?<![@\\w])(?:${placeholders.source}))`, '%%'] : [];
  const pattern = new RegExp(
    [QUOTED.source, NUMBERED.source, MYBATIS_TAG.source, ...own, FORMAT_MARK.source].join('|'),
    'g',
  );
  const pieces = replacedIn(verbatimPiece(text.sql, { start: 0, end: text.sql.length }), pattern, (match, span) => {
    const { 0: mark, groups: { number, own: isOwn, name } = {} } = match;
    if (mark.startsWith("'")) return undefined;
    if (mark === '%%') return '%';
    if (MYBATIS_TAG.test(mark)) return [madeUpPiece(mark === '<script>' ? ' ' : ` ${UNKNOWN_TEXT} `, span)];
    const isInHint = text.sql.lastIndexOf('/*', span.start) > text.sql.lastIndexOf('*/', span.start);
    const isValue = !isInHint && BEFORE_VALUE.test(text.sql.slice(Math.max(0, span.start - 80), span.start));
    if (number) return [madeUpPiece(`$${number}`, span)];
    if (isOwn && isValue) return [madeUpPiece(name ? `:${name}` : '?', span)];
    // A user variable, or Doris's braces in a join order.
    return mark.startsWith('@') ? undefined : [madeUpPiece(UNKNOWN_TEXT, span)];
  });
  return within(text, pieces);
}
