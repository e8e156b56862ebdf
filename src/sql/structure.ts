import type { Block, Query, Relation, Statement, WrittenJoin } from './types.js';

/** The query must be planned as a unit: no optimizer mixes its relations with those around it. */
export function isClosed(query: Query): boolean {
  return query.limited || query.blocks.length !== 1 || query.blocks.some((block) => block.grouped || block.windowed);
}

/** PostgreSQL's planner plans the query apart, as it does more queries than other optimizers. */
export function isPlannedApart(query: Query): boolean {
  return isClosed(query) || query.blocks.some(({ fenced }) => fenced);
}

export function isExpression(query: Query): boolean {
  return query.role === 'in' || query.role === 'exists' || query.role === 'scalar';
}

/** The block that the statement's result comes from. */
export function mainBlock(statement: Statement): Block | undefined {
  const [first] = statement.query.blocks;
  return (first && insertSource(first)) ?? first;
}

export function insertSource(block: Block): Block | undefined {
  return block.relations.find(({ query }) => query?.role === 'insert-source')?.query?.blocks[0];
}

export function isInsertTarget(relation: Relation): boolean {
  return relation.block.keyword.key === 'insert' && relation.source !== 'derived';
}

/** The relations that a block's own hints can name. An INSERT sees its target and the sources of its SELECT. */
export function relationsInScope(block: Block): readonly Relation[] {
  const source = insertSource(block);
  return source ? [...block.relations.slice(0, 1), ...source.relations] : block.relations;
}

/** Looks through SELECTs that only wrap a subquery, to the block with the joins. */
export function wrappedBlock(block: Block): Block {
  for (let current = block; ; ) {
    const [only, ...others] = current.relations;
    const [inner, ...branches] = only?.source === 'derived' ? (only.query?.blocks ?? []) : [];
    if (!inner || others.length > 0 || branches.length > 0) return current;
    current = inner;
  }
}

export function sidesOf(join: WrittenJoin): [left: Relation[], right: Relation[]] {
  const { relations } = join.block;
  return [relations.slice(join.from, join.middle), relations.slice(join.middle, join.to)];
}

/** PostgreSQL's planner pulls the relations of such a subquery or CTE up into the query around it. */
export function isPulledUp(relation: Relation): boolean {
  const { query, cte } = relation;
  if (!query || isPlannedApart(query) || query.blocks[0]?.keyword.key !== 'select') return false;
  return !cte || (cte.materialized === undefined ? cte.readers.length === 1 : !cte.materialized);
}

/** The block into whose join search a block's relations may be pulled up, perhaps the block itself. */
export function levelOf(block: Block): Block {
  const passed = new Set<Block>();
  let level = block;
  for (let host = hostOf(level); host && !passed.has(host); host = hostOf(level)) {
    passed.add(host);
    level = host;
  }
  return level;
}

function hostOf({ query, grouped }: Block): Block | undefined {
  if (query.role === 'exists') return grouped || query.blocks.length > 1 ? undefined : query.parent;
  if (query.role === 'scalar' || isPlannedApart(query)) return undefined;
  if (query.role !== 'cte') return query.parent;
  return query.outer?.ctes.find((cte) => cte.query === query)?.readers.find(isPulledUp)?.block;
}
