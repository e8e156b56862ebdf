import type { Catalog } from '../catalog/types.js';
import { groupBy, lazy, memoize, sole, unique } from '../collections.js';
import { IN_SUBQUERY_NAME, scopeOf } from '../hints/naming.js';
import { mayEndQueryLevel } from '../plan/levels.js';
import { printedName } from '../plan/names.js';
import { partsOf } from '../plan/parts.js';
import type { Leaf, Part } from '../plan/skeleton.js';
import type { ScanNode } from '../plan/types.js';
import { isPlannedApart } from '../sql/structure.js';
import type { Block, Named, Query, Relation, Statement } from '../sql/types.js';
import { NameBinder } from './by-name.js';
import { type AssumedView, type Operand, OutlineBinder, type OutlineSource } from './by-outline.js';
import { certainPart, failing, nowhere, type Places, type Unbound, undecided } from './types.js';

interface BinderSource extends Omit<OutlineSource, 'statement' | 'byAlias'> {
  readonly statement?: Statement;
  readonly catalog?: Catalog;
}

interface Partition {
  readonly scan: ScanNode;
  readonly leaf: Leaf;
}

const NO_STATEMENT = undecided('needs-sql', 'the hint can be placed only with the statement: pass --sql');
const SEVERAL_RELATIONS = undecided('ambiguous-binding', 'a name in the hint stands for several relations');
const REPEATED_TABLE = undecided(
  'needs-sql',
  'the plan scans a named table more than once: pass --sql to tell the scans apart',
);

/** Ties the names in hints, and the relations of a statement, to the parts of one plan. */
export class Binder {
  readonly #source: BinderSource;
  readonly #relationsByName: ReadonlyMap<string, readonly Relation[]>;
  readonly #byName: () => NameBinder;
  readonly #byOutline: (() => OutlineBinder) | undefined;
  readonly #scopeIn = memoize((block: Block) => scopeOf(block, this.#source.naming));
  readonly #leavesByName = lazy(() => groupBy(this.#source.skeleton.leaves, ({ name }) => name));
  readonly #partitionsByTable = lazy(() => groupBy(this.#partitions(), ({ scan }) => scan.table));
  /** The plan calls relations what hints call them. */
  readonly printsAliases: boolean;

  constructor(source: BinderSource) {
    const { skeleton, statement, naming } = source;
    this.#source = source;
    this.#relationsByName = statement?.named ?? new Map();
    this.printsAliases = naming.scope === 'statement' && !hidesAliases(source);
    this.#byName = lazy(
      () =>
        new NameBinder({
          skeleton,
          joinsAcrossLevels: naming.joinsAcrossLevels,
          declarations: (name) =>
            statement && (this.#relationsByName.get(name)?.length ?? Number(name === IN_SUBQUERY_NAME)),
          unprinted: (name) => this.#unprinted(name),
        }),
    );
    this.#byOutline = statement && lazy(() => new OutlineBinder({ ...source, statement, byAlias: this.printsAliases }));
  }

  /** Each name is one operand. `block` is where the hint stands. */
  names(names: readonly string[], block?: Block): Places {
    if (this.printsAliases || !this.#byOutline) return this.#printedNames(names);
    const candidates = names.map((name) => this.#relationsCalled(name, block));
    const unknown = names[candidates.findIndex(({ length }) => length === 0)];
    if (unknown !== undefined) {
      return nowhere(undecided('unknown-name', `the query has no relation called "${unknown}"`));
    }
    if (candidates.every(sole)) return this.relations(candidates);
    const blocks = unique(candidates[0]?.map((relation) => relation.block) ?? []);
    const places = blocks
      .map((one) => candidates.map((relations) => relations.filter((relation) => relation.block === one)))
      .filter((operands) => operands.every(sole))
      .flatMap((operands) => this.relations(operands));
    return places.length > 0 ? places : nowhere(SEVERAL_RELATIONS);
  }

  relations(operands: readonly Operand[]): Places {
    return this.#byOutline?.().bind(operands) ?? nowhere(NO_STATEMENT);
  }

  /** The statement's name for each leaf whose relation is certain, where the plan has none of its own. */
  statementNames(): ReadonlyMap<Leaf, string> {
    return (this.printsAliases ? undefined : this.#byOutline?.().settledNames()) ?? new Map();
  }

  assumedView(): AssumedView | undefined {
    return this.printsAliases ? undefined : this.#byOutline?.().assumedView();
  }

  /** What hints can name in a plan that prints aliases: its relations, subqueries and single partitions. */
  planRelations(): Named[] | undefined {
    if (!this.printsAliases) return undefined;
    return partsOf(this.#source.skeleton).flatMap((part) => {
      const subqueries = part.above.flatMap((node) =>
        node.kind === 'subquery' && node.alias ? [{ name: node.alias }] : [],
      );
      if (part.kind !== 'leaf') return subqueries;
      const partitions = this.#partitionsOf(part).map(({ table = '' }) => ({ name: table }));
      return [
        ...subqueries,
        { name: part.name, table: partitions.length > 0 ? undefined : part.scans[0]?.table },
        ...partitions,
      ];
    });
  }

  /** The partitions that a hint names by their table, which it can unless a relation goes by that name. */
  partitionsCalled(name: string): readonly Partition[] {
    return (this.#leavesByName().has(name) ? undefined : this.#partitionsByTable().get(name)) ?? [];
  }

  #partitions(): Partition[] {
    return this.#source.skeleton.leaves.flatMap((leaf) => this.#partitionsOf(leaf).map((scan) => ({ scan, leaf })));
  }

  /** Tables that share an alias in the branches of a UNION ALL print just as partitions do. */
  #partitionsOf(leaf: Leaf): ScanNode[] {
    const declared = new Set(this.#relationsByName.get(leaf.name)?.map(({ table }) => table));
    return this.isPartitioned(leaf) ? leaf.scans.filter(({ table }) => !declared.has(table)) : [];
  }

  /** The leaf's scans read partitions of the table that the query names. */
  isPartitioned({ name, scans, above }: Leaf): boolean {
    if (scans.length !== 1) return scans.length > 1;
    const declared = this.#relationsByName.get(name)?.filter(({ source }) => source === 'table');
    if (declared?.length) return declared.every(({ table }) => table?.toLowerCase() !== scans[0]?.table?.toLowerCase());
    return above.at(-1)?.kind === 'set-operation';
  }

  /** Without the SQL, a plan that prints only tables can be bound only by those, and only where each occurs once. */
  #printedNames(names: readonly string[]): Places {
    const isRepeated = (name: string): boolean => (this.#leavesByName().get(name)?.length ?? 0) > 1;
    if (this.printsAliases || !names.some(isRepeated)) return this.#byName().bind(names);
    return nowhere(REPEATED_TABLE);
  }

  #relationsCalled(name: string, block: Block | undefined): readonly Relation[] {
    if (this.#source.naming.scope === 'statement' || !block) return this.#relationsByName.get(name) ?? [];
    const scope = this.#scopeIn(block);
    const relation = scope.find(name) ?? scope.find(name.toLowerCase());
    return relation ? [relation] : [];
  }

  #unprinted(name: string): readonly Part[] | Unbound {
    const { statement, skeleton } = this.#source;
    if (!statement) {
      return undecided('needs-sql', `the plan does not print "${name}": pass --sql to find what it stands for`);
    }
    const relations = this.#relationsByName.get(name) ?? [];
    const subqueries =
      name === IN_SUBQUERY_NAME
        ? closedInSubqueries(statement)
        : relations.filter(({ query }) => query && isPlannedApart(query));
    if (subqueries.length > 0) return this.#subqueryParts(name, subqueries);
    if (relations.length === 0) return failing('unknown-name', `no join in the plan has a relation called "${name}"`);
    const foreign = skeleton.leaves.filter((leaf) => !statement.named.has(leaf.name));
    if (foreign.some(isFencedOff)) {
      return undecided(
        'not-a-table',
        `the plan does not print "${name}", probably a view; name the relations inside it`,
      );
    }
    return foreign.some(({ scans }) => scans.length > 0)
      ? failing('not-a-table', `"${name}" is a view that is merged into the query; name the relations inside it`, true)
      : failing('relation-removed', `the plan does not read "${name}": the planner removed it`, true);
  }

  #subqueryParts(name: string, subqueries: readonly (Relation | Query)[]): readonly Part[] | Unbound {
    const parts = subqueries.flatMap((subquery) => this.relations([[subquery]]).map(certainPart));
    return parts.every((part) => part !== undefined)
      ? parts
      : undecided('ambiguous-binding', `the plan does not show where the subquery "${name}" is`);
  }
}

function closedInSubqueries({ blocks }: Statement): Query[] {
  return blocks.flatMap(({ subqueries }) => subqueries.filter((query) => query.role === 'in' && isPlannedApart(query)));
}

/** Something between the leaf and a join above it may be the top of a view that was not merged. */
function isFencedOff(leaf: Leaf): boolean {
  for (let part: Part = leaf; part.parent; part = part.parent) {
    if (part.parent.kind === 'fork' || part.above.some(mayEndQueryLevel)) return true;
  }
  return false;
}

/** Shows in a table that has an alias in the statement and none in the plan. */
function hidesAliases({ skeleton: { leaves, plan }, statement, naming }: BinderSource): boolean {
  if (!statement || !plan.optimizer || plan.optimizer.name !== naming.aliasesHiddenBy) return false;
  const scans = leaves.flatMap((leaf) => leaf.scans);
  const tables = new Set(scans.map(printedName));
  const isHidden = ({ name, table }: Relation): boolean => name !== table && tables.has(table) && !tables.has(name);
  return statement.relations.some(isHidden);
}
