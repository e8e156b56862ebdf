import { equivalenceClasses, predicatesOf } from './conditions.js';
import type { Relation } from './types.js';

/**
 * False only where the SQL proves that no equality, written or implied, links two of these relations.
 * They must be plain tables of one block whose equalities name their tables.
 */
export function mayBeEquated(relations: readonly Relation[]): boolean {
  const block = relations[0]?.block;
  if (!block || relations.some((relation) => relation.block !== block || relation.source !== 'table')) return true;
  if (block.query.role !== 'main' || block.subqueries.length > 0) return true;
  if (block.joins.some(({ condition }) => condition === 'using')) return true;
  if (block.conditions.some((tokens) => tokens.some(({ type }) => type === 'template'))) return true;

  const links = block.conditions.flatMap(predicatesOf).filter((one) => one.hasEquality && one.columns.length > 1);
  if (links.some(({ columns }) => columns.some(({ qualifier }) => qualifier === undefined))) return true;
  const classes = equivalenceClasses(links.map(({ columns }) => columns.map((one) => `${one.qualifier}\n${one.name}`)));
  const names = new Set(relations.map(({ name }) => name.toLowerCase()));
  return [...new Set(classes.values())].some((members) => {
    const owners = new Set([...members].map((member) => member.slice(0, member.indexOf('\n'))));
    return [...owners].filter((owner) => names.has(owner)).length > 1;
  });
}
