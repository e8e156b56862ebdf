import type { JoinType } from '../plan/types.js';
import type { Token } from './lexer.js';
import { readExpressions } from './read-expressions.js';
import { readRelation } from './read-relation.js';
import type { Range, TokenStream } from './token-stream.js';
import type { Block, WrittenJoin } from './types.js';

const JOIN_MODIFIERS = new Set(['natural', 'inner', 'cross', 'left', 'right', 'full', 'outer', 'semi', 'anti', 'asof']);

/** A reader yields the reader of each parenthesised join, and goes on when that is done. So depth costs no stack. */
type Reader = Generator<Reader, void, void>;

function run(reader: Reader): void {
  const waiting = [reader];
  for (let current = waiting.at(-1); current; current = waiting.at(-1)) {
    const step = current.next();
    if (step.done) waiting.pop();
    else waiting.push(step.value);
  }
}

/** Reads a FROM list into the block's relations and joins. */
export function readFrom(stream: TokenStream, range: Range, block: Block): void {
  run(readList(stream, range, block));
}

function* readList(stream: TokenStream, range: Range, block: Block): Reader {
  const first = block.relations.length;
  for (let from = range.from; from < range.to; ) {
    const to = stream.find({ from, to: range.to }, (index) => stream.key(index) === ',');
    const middle = block.relations.length;
    yield* readChain(stream, { from, to }, block);
    if (middle > first && block.relations.length > middle) {
      const keyword = stream.tokens[from - 1] as Token;
      block.joins.push({ type: 'cross', block, keyword, from: first, middle, to: block.relations.length });
    }
    from = to + 1;
  }
}

/** `a JOIN b ON … JOIN c USING (…)`: everything to the left of a JOIN is its left side. */
function* readChain(stream: TokenStream, range: Range, block: Block): Reader {
  const from = block.relations.length;
  const nextJoin = (start: number): number =>
    stream.find({ from: start, to: range.to }, (index) => joinKeywordFrom(stream, index) !== undefined);

  let index = nextJoin(range.from);
  yield* readOperand(stream, { from: range.from, to: index }, block);
  while (index < range.to) {
    const keywordAt = joinKeywordFrom(stream, index) as number;
    const modifiers = stream.tokens.slice(index, keywordAt).map(({ key }) => key);
    const bracketed = stream.key(keywordAt + 1) === '[';
    const operand = bracketed ? stream.next(keywordAt + 1) : keywordAt + 1;
    index = nextJoin(operand);
    const conditionAt = stream.find({ from: operand, to: index }, (at) => /^(?:on|using)$/.test(stream.keyword(at)));
    const middle = block.relations.length;
    const bracketsBefore = stream.brackets.length;
    yield* readOperand(stream, { from: operand, to: conditionAt }, block);

    const join: WrittenJoin = {
      type: joinTypeOf(modifiers),
      block,
      keyword: stream.tokens[keywordAt] as Token,
      condition: modifiers.includes('natural')
        ? 'using'
        : readCondition(stream, { from: conditionAt, to: index }, block),
      on: conditionAt < index ? { from: conditionAt + 1, to: index } : undefined,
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

function* readOperand(stream: TokenStream, range: Range, block: Block): Reader {
  const isJoin = stream.key(range.from) === '(' && !stream.opensQuery(range.from);
  if (isJoin) yield readList(stream, stream.inside(range.from), block);
  else readRelation(stream, range, block);
}
