import { MYSQL_SYNTAX, type Token, tokenize, unquote } from '../../sql/lexer.js';
import type { Assignment, Demand } from '../demands.js';
import { rewrite } from '../edits.js';
import { type Hint, invalid } from '../hint.js';
import { type Call, type CallSyntax, hintOf } from './calls.js';

/** Doris and StarRocks read a hint's arguments with their SQL lexer. */
export const SQL_DELIMITER: CallSyntax['delimiter'] = /[()]|'[^']*'?|"[^"]*"?|`[^`]*`?/g;

export function argumentTokens(text: string, { inside }: Call): Token[] {
  if (!inside) return [];
  const tokens = tokenize(text.slice(inside.start, inside.end), MYSQL_SYNTAX);
  return tokens.map((token) => ({ ...token, start: token.start + inside.start, end: token.end + inside.start }));
}

/** Splits at the commas that stand in no parentheses or brackets. */
export function splitArguments(tokens: readonly Token[]): Token[][] {
  const pieces: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.key === '(' || token.key === '[') depth++;
    else if (token.key === ')' || token.key === ']') depth--;
    if (token.key === ',' && depth === 0) pieces.push([]);
    else pieces.at(-1)?.push(token);
  }
  return pieces;
}

export function unclosedCall(call: Call): Hint {
  const fix = rewrite(call, `${call.text})`, 'suggested');
  return hintOf(call, { flaw: invalid('syntax-error', 'a closing parenthesis is missing', { fix }) });
}

/** Splits at the commas, and also ahead of each `name =` that has none before it. */
export function splitAtNames(tokens: readonly Token[]): Token[][] {
  return splitArguments(tokens).flatMap((piece) => {
    const starts = [0, ...[...piece.keys()].filter((at) => at > 2 && piece[at + 1]?.key === '=')];
    return starts.map((start, nth) => piece.slice(start, starts[nth + 1]));
  });
}

/** `SET_VAR(name = value, …)` */
export function readSetVar(text: string, call: Call, split = splitArguments): Hint {
  const assignments = split(argumentTokens(text, call)).map(assignmentOf);
  if (assignments.every((assignment) => assignment !== undefined)) {
    return hintOf(call, { demand: { kind: 'setting', assignments } });
  }
  return hintOf(call, {
    flaw: invalid('wrong-arguments', `${call.keyword} takes name=value pairs, separated by commas`),
  });
}

function assignmentOf([name, equals, ...value]: readonly Token[]): Assignment | undefined {
  const glued = value.every((token, index) => index === 0 || token.start === value[index - 1]?.end);
  const isValue = value.length > 0 && glued && !value.some(({ key }) => key === '(' || key === '=');
  if (!name || name.type === 'symbol' || equals?.key !== '=' || !isValue) return undefined;
  return { name: unquote(name.text).toLowerCase(), value: value.map(({ text }) => unquote(text)).join('') };
}

export function printSetVar(demand: Demand): string | undefined {
  if (demand.kind !== 'setting') return undefined;
  const quoted = (value: string): string => (/^\w+$/.test(value) ? value : `'${value.replace(/['\\]/g, '\\$&')}'`);
  return `SET_VAR(${demand.assignments.map(({ name, value }) => `${name}=${quoted(value)}`).join(', ')})`;
}

export function backquoted(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll('`', '``')}\``;
}
