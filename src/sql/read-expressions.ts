import { isIdentifier, type Token, unquote } from './lexer.js';
import type { Range, TokenStream } from './token-stream.js';
import type { Block, Bracket, QueryRole } from './types.js';

const AGGREGATE = /^(?:count|sum|avg|min|max|any_value|stddev\w*|var_\w+|bool_\w+|group_concat|\w+_agg)$/;

const SUBQUERY_ROLES = new Map<string, QueryRole>([
  ['exists', 'exists'],
  ['in', 'in'],
  ['any', 'in'],
  ['some', 'in'],
  ['all', 'in'],
]);

/** Notes the subqueries, aggregates, windows and bracket hints in a range. Returns its tokens less the subqueries. */
export function readExpressions(stream: TokenStream, range: Range, block: Block): Token[] {
  const own: Token[] = [];
  for (let index = range.from; index < range.to; index++) {
    const key = stream.key(index);
    if (stream.opensQuery(index)) {
      const role = SUBQUERY_ROLES.get(stream.key(index - 1)) ?? 'scalar';
      block.subqueries.push(stream.defer(role, stream.inside(index), block.query, block));
      index = stream.next(index) - 1;
      continue;
    }
    if (key === 'over') block.windowed = true;
    else if (key === '(' && isAggregateCall(stream, index)) block.grouped = true;
    else if (key === '[') {
      const place = bracketPlace(stream, index);
      if (place) stream.noteBracket(index, { block, place });
    }
    own.push(stream.tokens[index] as Token);
  }
  return own;
}

export function isAggregate(name: string): boolean {
  return AGGREGATE.test(name);
}

/** The words ahead of a parenthesis, in lower case: functions, but also keywords and types. */
export function callsIn(tokens: readonly Token[]): string[] {
  return tokens.flatMap((token, at) =>
    isIdentifier(token) && tokens[at + 1]?.key === '(' && !/^(?:::|as)$/.test(tokens[at - 1]?.key ?? '')
      ? unquote(token.text).toLowerCase()
      : [],
  );
}

function isAggregateCall(stream: TokenStream, open: number): boolean {
  return isAggregate(stream.key(open - 1)) && stream.key(stream.next(open)) !== 'over';
}

/** Array literals and subscripts use the same brackets, but nothing that is an operand follows them. */
function bracketPlace(stream: TokenStream, open: number): Bracket['place'] | undefined {
  const following = stream.tokens[stream.next(open)];
  if (stream.tokens[open + 1]?.type !== 'word' || !following || following.type === 'symbol') return undefined;
  const lead = `${stream.key(open - 2)} ${stream.key(open - 1)}`;
  if (lead === 'over (') return 'window';
  if (lead === '( distinct') return 'distinct';
  return lead === 'partition by' && following.key !== 'order' ? 'partition-by' : undefined;
}
