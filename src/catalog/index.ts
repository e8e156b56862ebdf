import type { Relation } from '../sql/types.js';
import type { Catalog, CatalogRelation } from './types.js';

export const EMPTY_CATALOG: Catalog = { relations: new Map(), functions: new Map(), formerIndexes: new Map() };

/** Undefined where the catalog lacks the name, or has it in several schemas and `schema` does not choose one. */
export function relationNamed({ relations }: Catalog, name: string, schema?: string): CatalogRelation | undefined {
  const fitting = relations.get(name)?.filter((one) => !schema || !one.schema || one.schema === schema);
  return fitting?.length === 1 ? fitting[0] : fitting?.find((one) => schema && one.schema === schema);
}

export function isKnownView({ source, table, schema }: Relation, catalog: Catalog | undefined): boolean {
  return (
    source === 'table' &&
    table !== undefined &&
    catalog !== undefined &&
    relationNamed(catalog, table, schema)?.kind === 'view'
  );
}
