import { groupBy } from '../collections.js';
import type { Optimizer } from '../plan/types.js';
import { relationsInScope, wrappedBlock } from '../sql/structure.js';
import type { Block, Relation } from '../sql/types.js';

/** How the names in an engine's hints find their relations. */
export interface Naming {
  /** A name reaches any relation of the statement, and into its views; or only those of the hint's own block. */
  readonly scope: 'statement' | 'block';
  /** A table answers to its own name even where it has an alias. */
  readonly tableNameWorks: boolean;
  /** A hint on a SELECT that only wraps a subquery reaches the joins inside. */
  readonly seesThroughWrappers: boolean;
  /** A join hint can name tables on both sides of a subquery's LIMIT or GROUP BY. */
  readonly joinsAcrossLevels: boolean;
  /** The conditions in its plans qualify columns by alias, not by table. */
  readonly conditionsUseAliases: boolean;
  /** The plan of an INSERT may scan its target, to look for the keys that are there already. */
  readonly scansInsertTarget?: boolean;
  /** Old versions of this optimizer print tables where new ones print aliases. */
  readonly aliasesHiddenBy?: Optimizer;
}

export const PASS_SCHEMA = 'pass the definitions with --schema';

export interface Scope {
  readonly relations: readonly Relation[];
  find(name: string): Relation | undefined;
}

export function scopeOf(block: Block, naming: Naming): Scope {
  const relations = relationsInScope(naming.seesThroughWrappers ? wrappedBlock(block) : block);
  const byName = groupBy(relations, ({ name }) => name);
  const byTable = groupBy(naming.tableNameWorks ? relations : [], ({ table }) => table);
  return { relations, find: (name) => (byName.get(name) ?? byTable.get(name))?.[0] };
}
