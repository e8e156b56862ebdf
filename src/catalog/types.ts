/**
 * What is known of a database's objects, from DDL or from a server.
 * A name that it lacks is unknown, not absent: DDL may describe only part of a database.
 */
export interface Catalog {
  /** By unqualified name. A name that several schemas use has an entry for each. */
  readonly relations: ReadonlyMap<string, readonly CatalogRelation[]>;
  /** By unqualified name. Overloads share an entry, which has a property if any of them has it. */
  readonly functions: ReadonlyMap<string, CatalogFunction>;
  /** Indexes that DDL dropped or renamed, each with its new name if it has one. */
  readonly formerIndexes: ReadonlyMap<string, string | undefined>;
}

export type CatalogRelation = CatalogTable | CatalogView;

interface RelationBase {
  readonly name: string;
  readonly schema?: string;
  /** In order. Absent where they are not all known. */
  readonly columns?: readonly string[];
}

/** Whatever a plan scans under its own name. */
export interface CatalogTable extends RelationBase {
  readonly kind: 'table' | 'materialized-view' | 'foreign-table';
  /** The table that it is a partition of, or inherits from. */
  readonly parent?: string;
  /** It holds no rows itself: a plan scans its partitions. */
  readonly partitioned?: boolean;
  readonly indexes: readonly CatalogIndex[];
  /** `indexes` has every index by its true name, so one that it lacks does not exist. */
  readonly hasAllIndexes: boolean;
}

export interface CatalogIndex {
  readonly name: string;
  /** Its key columns in order, an expression as its SQL. */
  readonly keys: readonly string[];
  /** The names in its keys, its INCLUDE list and its WHERE clause. */
  readonly columns?: readonly string[];
  /** It has a WHERE clause. */
  readonly partial?: boolean;
  /** On a partition: the parent's index that it belongs to. */
  readonly parent?: string;
}

export interface CatalogView extends RelationBase {
  readonly kind: 'view';
  /** The SQL of its query. */
  readonly definition: string;
  /** The planner never merges such a view into the query that reads it. */
  readonly securityBarrier?: boolean;
}

export interface CatalogFunction {
  readonly volatile: boolean;
  readonly returnsSet: boolean;
  readonly aggregate?: boolean;
  /** Its arguments, where it has no overloads. */
  readonly signature?: string;
}
