import { groupBy } from '../collections.js';
import { type SqlSyntax, type Token, tokenize } from './lexer.js';
import { readQuery } from './read-query.js';
import { TokenStream } from './token-stream.js';
import type { Block, Comment, Cte, Query, Relation, Statement } from './types.js';

/** Splits SQL into statements and outlines each. It reads leniently: what it does not know, it skips. */
export function outlineStatements(sql: string, syntax: SqlSyntax): Statement[] {
  return splitStatements(tokenize(sql, syntax)).map((tokens) => outline(tokens, syntax));
}

export function splitStatements(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of tokens) {
    if (token.type === 'terminator') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.filter(({ length }) => length > 0);
}

function outline(written: readonly Token[], syntax: SqlSyntax): Statement {
  const tokens = written.filter(({ type }) => type !== 'comment' && type !== 'directive');
  const stream = new TokenStream(tokens, syntax);
  const bodyAt = stream.find({ from: 0, to: tokens.length }, (index) => startsBody(stream, index));
  const query = stream.defer('main', { from: bodyAt, to: tokens.length });
  for (const pending of stream.pending) readQuery(stream, pending.range, pending.query);

  const blocks = stream.blocks.sort((one, other) => one.start - other.start);
  const relations = blocks.flatMap((block) => block.relations);
  linkCtes(relations);
  return {
    start: written[0]?.start ?? 0,
    end: written.at(-1)?.end ?? 0,
    tokens,
    comments: commentsOf(written, blocks),
    brackets: stream.brackets.sort((one, other) => one.start - other.start),
    view: viewDefinedBy(stream, bodyAt),
    query,
    blocks,
    relations,
    named: groupBy(relations, ({ name }) => name),
    templated: written.some(({ type }) => type === 'template' || type === 'directive'),
  };
}

/** Skips EXPLAIN, PREPARE, CREATE … AS, SUBMIT TASK and the like, where WITH may open a list of options. */
function startsBody(stream: TokenStream, index: number): boolean {
  if (stream.key(index) !== 'with') return stream.startsQuery(index);
  const afterName = stream.key(index + 2) === '(' ? stream.next(index + 2) : index + 2;
  return stream.key(index + 1) === 'recursive' || stream.key(afterName) === 'as';
}

function viewDefinedBy(stream: TokenStream, bodyAt: number): Statement['view'] {
  const head = { from: 0, to: bodyAt };
  const viewAt = stream.find(head, (index) => stream.key(index) === 'view');
  const verbAt = stream.find(head, (index) => /^(?:create|alter)$/.test(stream.key(index)));
  if (viewAt === bodyAt || verbAt > viewAt) return undefined;
  let nameAt = stream.key(viewAt + 1) === 'if' ? viewAt + 4 : viewAt + 1;
  while (stream.key(nameAt + 1) === '.') nameAt += 2;
  return { name: stream.name(nameAt), materialized: stream.key(viewAt - 1) === 'materialized' };
}

function linkCtes(relations: readonly Relation[]): void {
  const named = new Map<Query, Map<string, Cte>>();
  const cteIn = (query: Query, name: string): Cte | undefined => {
    if (query.ctes.length === 0) return undefined;
    if (!named.has(query)) named.set(query, new Map(query.ctes.map((cte) => [cte.name, cte])));
    return named.get(query)?.get(name);
  };
  for (const relation of relations) {
    if (relation.source !== 'table' || relation.schema !== undefined) continue;
    let cte: Cte | undefined;
    for (let query: Query | undefined = relation.block.query; query && !cte; query = query.outer) {
      const found = cteIn(query, relation.table ?? '');
      // Without RECURSIVE, a CTE's name means the table until its body has ended.
      if (found?.recursive || (found?.query.blocks.at(-1)?.end ?? 0) <= relation.block.start) cte = found;
    }
    if (!cte) continue;
    Object.assign(relation, { source: 'cte', query: cte.query, cte });
    cte.readers.push(relation);
  }
}

function commentsOf(written: readonly Token[], blocks: readonly Block[]): Comment[] {
  const comments: Comment[] = [];
  const entered: Block[] = [];
  let upcoming = 0;
  let follows: Token | undefined;
  for (const token of written) {
    if (token.type !== 'comment') {
      if (token.type !== 'directive') follows = token;
      continue;
    }
    for (let block = blocks[upcoming]; block && block.start < token.start; block = blocks[++upcoming]) {
      entered.push(block);
    }
    while ((entered.at(-1)?.end ?? token.end) <= token.start) entered.pop();
    comments.push({ text: token.text, start: token.start, end: token.end, follows, block: entered.at(-1) });
  }
  return comments;
}
