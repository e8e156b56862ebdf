// PostgreSQL's parsed query holds a sort or group key only once. Where a key is a position, or repeats an expression,
// it points to the first one, so the constants in it are not normalized.
import { unwrapped } from '../sql/conjuncts.js';
import { isIdentifier } from '../sql/lexer.js';
import type { Range, TokenStream } from '../sql/token-stream.js';

const CLAUSE = /^(?:select|from|where|group|having|window|order|limit|offset|fetch|for|union|intersect|except)$/;
const WINDOW_CLAUSE = /^(?:partition|order|rows|range|groups)$/;
const SORT_OPTION = /^(?:asc|desc|nulls|using)$/;
const OPENS_GROUPING = /^(?:rollup|cube|sets)$/;

/** The keys of one query that point to an earlier expression. */
export function referencesToTargets(stream: TokenStream, query: Range): Range[] {
  const spelled = (range: Range): string => {
    const { from, to } = unwrapped(stream, range);
    return stream.tokens
      .slice(from, to)
      .map(({ key, text }) => key || text)
      .join(' ');
  };
  const lists = bodiesOf(stream, query, CLAUSE, 'select');
  const distinctOn = lists.flatMap(({ from }) => (stream.key(from) === 'on' ? [stream.inside(from + 1)] : []));
  const items = lists
    .map(({ from, to }) => ({ from: stream.key(from) === 'on' ? stream.next(from + 1) : from, to }))
    .flatMap((list) => itemsOf(stream, list));
  const targets = new Set(items.flatMap((item) => [item, withoutAlias(stream, item)].map(spelled)));

  function referencesAmong(keys: readonly Range[], takesPositions: boolean): Range[] {
    return keys.flatMap((item) => {
      const key = { from: item.from, to: stream.find(item, (index) => SORT_OPTION.test(stream.keyword(index))) };
      const isReference = (takesPositions && /^\d+$/.test(spelled(key))) || targets.has(spelled(key));
      targets.add(spelled(key));
      return isReference && key.from < key.to ? [key] : [];
    });
  }
  const keysOf = (range: Range, clauses: RegExp, name: string): Range[] =>
    bodiesOf(stream, range, clauses, name).flatMap((body) => itemsOf(stream, body));

  // In the order in which the server reads them.
  const ofQuery = [
    ...keysOf(query, CLAUSE, 'order'),
    ...keysOf(query, CLAUSE, 'group').flatMap((item) => groupKeysIn(stream, item)),
    ...distinctOn.flatMap((list) => itemsOf(stream, list)),
  ];
  const ofWindows = windowsIn(stream, query).flatMap((window) =>
    ['order', 'partition'].flatMap((name) => keysOf(window, WINDOW_CLAUSE, name)),
  );
  return [...referencesAmong(ofQuery, true), ...referencesAmong(ofWindows, false)];
}

/** What follows each `name`, and its BY or DISTINCT, up to the next of `clauses`. */
function bodiesOf(stream: TokenStream, range: Range, clauses: RegExp, name: string): Range[] {
  const startsClause = (index: number): boolean =>
    clauses.test(stream.keyword(index)) && !(stream.key(index) === 'from' && stream.key(index - 1) === 'distinct');
  return stream
    .split(range, startsClause)
    .filter(({ from }) => stream.key(from - 1) === name)
    .map(({ from, to }) => ({ from: /^(?:by|distinct)$/.test(stream.key(from)) ? from + 1 : from, to }));
}

function itemsOf(stream: TokenStream, list: Range): Range[] {
  return stream.split(list, (index) => stream.key(index) === ',');
}

/** `ROLLUP (a, (b, c))` has three. */
function groupKeysIn(stream: TokenStream, item: Range): Range[] {
  const open = stream.find(item, (index) => stream.key(index) === '(');
  const isList = open === item.from || OPENS_GROUPING.test(stream.key(open - 1));
  if (!isList || stream.next(open) !== item.to || stream.opensQuery(open)) return [item];
  return itemsOf(stream, stream.inside(open)).flatMap((one) => groupKeysIn(stream, one));
}

/** The definitions after OVER, but for those of subqueries. */
function windowsIn(stream: TokenStream, { from, to }: Range): Range[] {
  const windows: Range[] = [];
  for (let index = from; index < to; index = stream.opensQuery(index) ? stream.next(index) : index + 1) {
    if (stream.key(index) === '(' && stream.keyword(index - 1) === 'over') windows.push(stream.inside(index));
  }
  return windows;
}

function withoutAlias(stream: TokenStream, { from, to }: Range): Range {
  if (!isIdentifier(stream.tokens[to - 1])) return { from, to };
  return { from, to: stream.key(to - 2) === 'as' ? to - 2 : to - 1 };
}
