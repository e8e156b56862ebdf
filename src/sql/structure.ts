import type { Block, Query, Relation, Statement, WrittenJoin } from './types.js';

/** The query must be planned as a unit: no optimizer mixes its relations with those around it. */
export function isClosed(query: Query): boolean {
  return query.limited || query.blocks.length !== 1 || query.blocks.some((block) => block.grouped || block.windowed);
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
