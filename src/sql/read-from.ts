import type { JoinType } from '../plan/types.js';
import { isIdentifier, type Token } from './lexer.js';
import { readExpressions } from './read-expressions.js';
import type { Range, TokenStream } from './token-stream.js';
import type { Block, Relation, WrittenJoin } from './types.js';

const JOIN_MODIFIERS = new Set(['natural', 'inner', 'cross', 'left', 'right', 'full', 'outer', 'semi', 'anti', 'asof']);
const BEFORE_RELATION = new Set(['lateral', 'only']);
const TABLE_OPTIONS = new Set(['partition', 'partitions', 'tablet', 'replica']);
const NEVER_ALIASES = new Set(['tablesample', 'lateral', 'for', 'index', 'with', 'overriding', 'default', 'on']);

/** Reads a FROM list into the block's relations and joins. */
export function readFrom(stream: TokenStream, range: Range, block: Block): void {
  const first = block.relations.length;
  for (let from = range.from; from < range.to; ) {
    const to = stream.find({ from, to: range.to }, (index) => stream.key(index) === ',');
    const middle = block.relations.length;
    readChain(stream, { from, to }, block);
    if (middle > first && block.relations.length > middle) {
      const keyword = stream.tokens[from - 1] as Token;
      block.joins.push({ type: 'cross', block, keyword, from: first, middle, to: block.relations.length });
    }
    from = to + 1;
  }
}

/** `a JOIN b ON … JOIN c USING (…)`: everything to the left of a JOIN is its left side. */
function readChain(stream: TokenStream, range: Range, block: Block): void {
  const from = block.relations.length;
  const nextJoin = (start: number): number =>
    stream.find({ from: start, to: range.to }, (index) => joinKeywordFrom(stream, index) !== undefined);

  let index = nextJoin(range.from);
  readRelation(stream, { from: range.from, to: index }, block);
  while (index < range.to) {
    const keywordAt = joinKeywordFrom(stream, index) as number;
    const modifiers = stream.tokens.slice(index, keywordAt).map(({ key }) => key);
    const bracketed = stream.key(keywordAt + 1) === '[';
    const operand = bracketed ? stream.next(keywordAt + 1) : keywordAt + 1;
    index = nextJoin(operand);
    const conditionAt = stream.find({ from: operand, to: index }, (at) => /^(?:on|using)$/.test(stream.keyword(at)));
    const middle = block.relations.length;
    const bracketsBefore = stream.brackets.length;
    readRelation(stream, { from: operand, to: conditionAt }, block);

    const join: WrittenJoin = {
      type: joinTypeOf(modifiers),
      block,
      keyword: stream.tokens[keywordAt] as Token,
      condition: modifiers.includes('natural')
        ? 'using'
        : readCondition(stream, { from: conditionAt, to: index }, block),
      from,
      middle,
      to: block.relations.length,
    };
    if (join.from === join.middle || join.middle === join.to) continue;
    block.joins.push(join);
    tieTableBrackets(stream, bracketsBefore, join);
    if (bracketed) stream.noteBracket(keywordAt + 1, { block, place: 'join', join });
  }
}

/** A bracket after the joined table is often meant for the join, so it remembers which. */
function tieTableBrackets(stream: TokenStream, from: number, join: WrittenJoin): void {
  for (let index = from; index < stream.brackets.length; index++) {
    const bracket = stream.brackets[index];
    if (bracket?.place === 'table' && !bracket.join) stream.brackets[index] = { ...bracket, join };
  }
}

/** Where the word JOIN stands, if the join's keywords start at `index`. */
function joinKeywordFrom(stream: TokenStream, index: number): number | undefined {
  let at = index;
  while (at < index + 4 && JOIN_MODIFIERS.has(stream.keyword(at))) at++;
  return stream.keyword(at) === 'join' ? at : undefined;
}

function joinTypeOf(modifiers: readonly string[]): JoinType {
  const filtering = (['semi', 'anti'] as const).find((type) => modifiers.includes(type));
  if (filtering) return modifiers.includes('right') ? `right-${filtering}` : filtering;
  return (['cross', 'left', 'right', 'full'] as const).find((type) => modifiers.includes(type)) ?? 'inner';
}

function readCondition(stream: TokenStream, { from, to }: Range, block: Block): WrittenJoin['condition'] {
  if (from >= to) return undefined;
  if (stream.key(from) === 'using') return 'using';
  const condition = readExpressions(stream, { from: from + 1, to }, block);
  block.conditions.push(condition);
  return condition;
}

/** One table, function, subquery or parenthesised join, with its alias and whatever else follows it. */
export function readRelation(stream: TokenStream, range: Range, block: Block, isTarget = false): void {
  const start = stream.find(range, (index) => !BEFORE_RELATION.has(stream.key(index)));
  if (start >= range.to) return;
  if (stream.key(start) === '(' && !stream.opensQuery(start)) {
    readFrom(stream, stream.inside(start), block);
    return;
  }
  const { end, ...named } = readSource(stream, start, block, isTarget);
  const rest = { from: end, to: range.to };
  const relation: Relation = { ...named, name: aliasIn(stream, rest) ?? named.table ?? '', block };
  block.relations.push(relation);
  for (let index = end; index < range.to; index = stream.next(index)) {
    if (stream.key(index) === '[') stream.noteBracket(index, { block, place: 'table', relation });
  }
}

type Source = Pick<Relation, 'source' | 'table' | 'query'> & { readonly end: number };

function readSource(stream: TokenStream, start: number, block: Block, isTarget: boolean): Source {
  if (stream.key(start) === '(') {
    const query = stream.defer('derived', stream.inside(start), block.query, block);
    return { source: 'derived', query, end: stream.next(start) };
  }
  let last = start;
  while (stream.key(last + 1) === '.' || isGluedTemplate(stream.tokens[last], stream.tokens[last + 1])) {
    last += stream.key(last + 1) === '.' ? 2 : 1;
  }
  const nameToken = stream.tokens[last];
  if (!isIdentifier(nameToken) || isGluedTemplate(stream.tokens[last - 1], nameToken)) {
    return { source: 'template', end: last + 1 };
  }
  if (isTarget || stream.key(last + 1) !== '(') return { source: 'table', table: stream.name(last), end: last + 1 };
  readExpressions(stream, { from: last + 1, to: Math.min(stream.next(last + 1), stream.tokens.length) }, block);
  return { source: 'function', table: stream.name(last), end: stream.next(last + 1) };
}

/** `orders_${shard}` is one name. */
function isGluedTemplate(token: Token | undefined, next: Token | undefined): boolean {
  if (!token || token.end !== next?.start || token.type === 'symbol' || next.type === 'symbol') return false;
  return token.type === 'template' || next.type === 'template';
}

function aliasIn(stream: TokenStream, { from, to }: Range): string | undefined {
  let index = from;
  for (;;) {
    const key = stream.key(index);
    if (TABLE_OPTIONS.has(key) && stream.key(index + 1) === '(') index = stream.next(index + 1);
    else if (key === 'with' && stream.key(index + 1) === 'ordinality') index += 2;
    else if (key === '[' || key === '*') index = stream.next(index);
    else break;
  }
  if (stream.key(index) === 'as') index++;
  const isAlias = index < to && isIdentifier(stream.tokens[index]) && !NEVER_ALIASES.has(stream.keyword(index));
  return isAlias ? stream.name(index) : undefined;
}
