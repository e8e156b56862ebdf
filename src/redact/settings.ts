// A setting takes a bare word for its value, which nothing but its place shows to be a literal.
import type { Span } from '../sql/lexer.js';

/** What follows the first name in `Set(…)`, `SET_VAR(…)` or a SET statement. */
const SET_HINT = /\bSet(?:_var)?\s{0,99}\(\s{0,99}[^\s(),=]{1,200}(?<rest>[^()]*)/gi;
const SET_STATEMENT = /(?:^|[;#>])[ \t]{0,99}SET(?: +(?:LOCAL|SESSION|GLOBAL))? +[\w.@]{1,200}(?<rest>[^;\n]*)/gim;

/** After a comma, what stands ahead of `=` is the next setting's name. */
const NAME_OR_VALUE = /,\s{0,99}[\w.@]{1,200}\s{0,99}=|(?<value>[^\s,;=()'"]+)/g;

/** These give nothing away, and a report on `Set(enable_seqscan off)` would say little without them. */
const KEYWORD = /^(?:to|on|off|true|false|default)$/i;

export function* bareValuesIn(text: string): Generator<Span> {
  for (const pattern of [SET_HINT, SET_STATEMENT]) {
    for (const { index, 0: setting, groups: { rest = '' } = {} } of text.matchAll(pattern))
      yield* valuesIn(rest, index + setting.length - rest.length);
  }
}

function* valuesIn(rest: string, offset: number): Generator<Span> {
  for (const { index, groups: { value } = {} } of rest.matchAll(NAME_OR_VALUE)) {
    if (value && !KEYWORD.test(value)) yield { start: offset + index, end: offset + index + value.length };
  }
}
