import { dbtRelationOf } from './dbt.js';
import { isIdentifier, type Token } from './lexer.js';
import { readExpressions } from './read-expressions.js';
import type { Range, TokenStream } from './token-stream.js';
import type { Block, Relation } from './types.js';

const BEFORE_RELATION = new Set(['lateral', 'only']);
const TABLE_OPTIONS = new Set(['partition', 'partitions', 'tablet', 'replica']);
const TIME_TRAVEL = new Set(['version', 'time', 'timestamp', 'system_time']);
const NEVER_ALIASES = new Set(['tablesample', 'lateral', 'for', 'index', 'with', 'overriding', 'default', 'on']);

/** One table, function or subquery, with its alias and whatever else follows it. */
export function readRelation(stream: TokenStream, range: Range, block: Block, isTarget = false): void {
  const start = stream.find(range, (index) => !BEFORE_RELATION.has(stream.key(index)));
  if (start >= range.to) return;
  const { end, source, table, schema, query } = readSource(stream, start, block, isTarget);
  const rest = { from: end, to: range.to };
  const relation: Relation = {
    source,
    table,
    schema,
    query,
    name: aliasIn(stream, rest) ?? table ?? '',
    block,
    range,
  };
  block.relations.push(relation);
  for (let index = end; index < range.to; index = stream.next(index)) {
    if (stream.key(index) === '[') stream.noteBracket(index, { block, place: 'table', relation });
  }
}

type RelationSource = Pick<Relation, 'source' | 'table' | 'schema' | 'query'> & { readonly end: number };

function readSource(stream: TokenStream, start: number, block: Block, isTarget: boolean): RelationSource {
  if (stream.key(start) === '(') {
    const query = stream.defer('derived', stream.inside(start), block.query, block);
    return { source: 'derived', query, end: stream.next(start) };
  }
  let last = start;
  while (stream.key(last + 1) === '.' || isGluedTemplate(stream.tokens[last], stream.tokens[last + 1])) {
    last += stream.key(last + 1) === '.' ? 2 : 1;
  }
  const nameToken = stream.tokens[last];
  const model = last === start ? dbtRelationOf(nameToken) : undefined;
  if (model) return { source: 'table', ...model, end: last + 1 };
  if (!isIdentifier(nameToken) || isGluedTemplate(stream.tokens[last - 1], nameToken)) {
    return { source: 'template', end: last + 1 };
  }
  if (isTarget || stream.key(last + 1) !== '(') {
    return {
      source: 'table',
      table: stream.name(last),
      schema: last > start ? stream.name(last - 2) : undefined,
      end: last + 1,
    };
  }
  readExpressions(stream, { from: last + 1, to: Math.min(stream.next(last + 1), stream.tokens.length) }, block);
  return { source: 'function', table: stream.name(last), end: stream.next(last + 1) };
}

/** `orders_${shard}` is one name. */
function isGluedTemplate(token: Token | undefined, next: Token | undefined): boolean {
  if (!token || token.end !== next?.start || token.type === 'symbol' || next.type === 'symbol') return false;
  return token.type === 'template' || next.type === 'template';
}

/** Where an option between a table and its alias ends; undefined where none starts at `index`. */
function optionEnd(stream: TokenStream, index: number): number | undefined {
  const [key, following] = [stream.key(index), stream.key(index + 1)];
  if (key === '[' || key === '*') return stream.next(index);
  if (key === '@') return stream.next(index + 2);
  if (key === 'temporary' && TABLE_OPTIONS.has(following)) return index + 1;
  if (TABLE_OPTIONS.has(key) && following === '(') return stream.next(index + 1);
  if (key === 'with' && following === 'ordinality') return index + 2;
  if ((key === 'partition' || key === 'index') && isIdentifier(stream.tokens[index + 1])) return index + 2;
  // FOR VERSION AS OF value
  return key === 'for' && TIME_TRAVEL.has(following) ? afterValue(stream, index + 4) : undefined;
}

/** Passes over a literal, perhaps with its type ahead of it, or a call. */
function afterValue(stream: TokenStream, start: number): number {
  const hasTwoParts = stream.tokens[start + 1]?.type === 'string' || stream.key(start + 1) === '(';
  return stream.next(hasTwoParts ? start + 1 : start);
}

function aliasIn(stream: TokenStream, { from, to }: Range): string | undefined {
  let index = from;
  for (let end = optionEnd(stream, index); end !== undefined && end <= to; end = optionEnd(stream, index)) index = end;
  if (stream.key(index) === 'as') index++;
  const isAlias = index < to && isIdentifier(stream.tokens[index]) && !NEVER_ALIASES.has(stream.keyword(index));
  return isAlias ? stream.name(index) : undefined;
}
