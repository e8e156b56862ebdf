import { EMPTY_CATALOG, relationNamed } from '../index.js';
import type { Catalog, CatalogFunction, CatalogIndex, CatalogRelation, CatalogTable } from '../types.js';
import type { ObjectName } from './cursor.js';

/** A catalog while DDL changes it. Its entries are replaced, never changed, so a copy of the maps is a snapshot. */
export class Schema implements Catalog {
  readonly relations: Map<string, readonly CatalogRelation[]>;
  readonly functions: Map<string, CatalogFunction>;
  readonly formerIndexes: Map<string, string | undefined>;
  /** Where an unqualified name goes, after `SET search_path` or `USE`. */
  current?: string;
  /** For each index name, the tables that have had one. */
  readonly #indexed = new Map<string, Map<string, ObjectName>>();

  constructor({ relations, functions, formerIndexes }: Catalog = EMPTY_CATALOG) {
    this.relations = new Map(relations);
    this.functions = new Map(functions);
    this.formerIndexes = new Map(formerIndexes);
    for (const table of this.tables()) for (const { name } of table.indexes) this.#noteIndex(name, table);
  }

  snapshot(): Catalog {
    const { relations, functions, formerIndexes } = this;
    return { relations: new Map(relations), functions: new Map(functions), formerIndexes: new Map(formerIndexes) };
  }

  find({ name, schema = this.current }: ObjectName): CatalogRelation | undefined {
    return relationNamed(this, name, schema);
  }

  table(name: ObjectName): CatalogTable | undefined {
    const found = this.find(name);
    return found?.kind === 'view' ? undefined : found;
  }

  all(): CatalogRelation[] {
    return [...this.relations.values()].flat();
  }

  tables(): CatalogTable[] {
    return this.all().filter((relation) => relation.kind !== 'view');
  }

  /** The table that has this index. */
  tableOf({ name, schema = this.current }: ObjectName): CatalogTable | undefined {
    return [...(this.#indexed.get(name)?.values() ?? [])]
      .map((table) => this.table(table))
      .find((table) => table?.indexes.some((index) => index.name === name) && isIn(table, schema));
  }

  /** Replaces the relation of the same name and schema. */
  put(relation: CatalogRelation): void {
    const others = this.relations.get(relation.name)?.filter((one) => !isSameSchema(one, relation)) ?? [];
    this.relations.set(relation.name, [...others, relation]);
    if (relation.kind !== 'view') for (const { name } of relation.indexes) this.#noteIndex(name, relation);
  }

  remove(relation: CatalogRelation): void {
    const others = this.relations.get(relation.name)?.filter((one) => !isSameSchema(one, relation)) ?? [];
    if (others.length > 0) this.relations.set(relation.name, others);
    else this.relations.delete(relation.name);
  }

  change(name: ObjectName, fields: (table: CatalogTable) => Partial<CatalogTable>): void {
    const table = this.table(name);
    if (table) this.put({ ...table, ...fields(table) });
  }

  /** DDL that indexes a table without creating it describes only part of that table. */
  addIndex(on: ObjectName, index: CatalogIndex): void {
    const unseen: CatalogTable = { kind: 'table', ...this.placed(on), indexes: [], hasAllIndexes: false };
    const table = this.table(on) ?? unseen;
    this.formerIndexes.delete(index.name);
    this.put({ ...table, indexes: [...table.indexes.filter(({ name }) => name !== index.name), index] });
  }

  /** Drops an index, or with `newName` renames it. */
  retireIndex(index: ObjectName, newName?: string): void {
    const table = this.tableOf(index);
    const old = table?.indexes.find(({ name }) => name === index.name);
    if (table && old) {
      const renamed = newName === undefined ? [] : [{ ...old, name: newName }];
      this.put({ ...table, indexes: [...table.indexes.filter((one) => one !== old), ...renamed] });
    }
    this.formerIndexes.set(index.name, newName);
    if (newName !== undefined) this.formerIndexes.delete(newName);
  }

  placed({ name, schema = this.current }: ObjectName): ObjectName {
    return schema === undefined ? { name } : { name, schema };
  }

  #noteIndex(index: string, { name, schema }: ObjectName): void {
    this.#indexed.set(index, (this.#indexed.get(index) ?? new Map()).set(`${schema}.${name}`, { name, schema }));
  }
}

function isIn(table: CatalogTable, schema: string | undefined): boolean {
  return !schema || !table.schema || table.schema === schema;
}

function isSameSchema(one: ObjectName, other: ObjectName): boolean {
  return (one.schema ?? 'public') === (other.schema ?? 'public');
}
