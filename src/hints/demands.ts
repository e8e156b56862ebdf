import type { Distribution, JoinMethod, Optimizer, ScanMethod } from '../plan/types.js';
import type { JoinRange, Relation, WrittenJoin } from '../sql/types.js';
import type { AdviceDemand } from './advice.js';

/** What a hint asks of a plan, the same in every dialect. */
export type Demand =
  | ScanDemand
  | { readonly kind: 'disable-index'; readonly relation: string; readonly indexes: readonly string[] }
  | { readonly kind: 'parallel'; readonly relation: string; readonly workers: number; readonly hard: boolean }
  | ({ readonly kind: 'join-method'; readonly method: JoinMethod } & Negatable & OnRelations)
  | ({ readonly kind: 'memoize' } & Negatable & OnRelations)
  | ({ readonly kind: 'runtime-filter' } & OnRelations)
  | ({ readonly kind: 'movement'; readonly movement: 'broadcast' | 'gather' } & Negatable & OnRelations)
  | ({ readonly kind: 'rows'; readonly operator: RowsOperator; readonly value: number } & OnRelations)
  | JoinOrderDemand
  | WrittenJoinDemand
  | AdviceDemand
  | { readonly kind: 'written-order' }
  | { readonly kind: 'setting'; readonly assignments: readonly Assignment[] }
  | ({ readonly kind: 'rule'; readonly rules: readonly string[] } & Negatable)
  | ({ readonly kind: 'materialized-view'; readonly views: readonly ViewName[] } & Negatable)
  | { readonly kind: 'table-access'; readonly table?: Relation; readonly method: ScanMethod }
  | { readonly kind: 'window'; readonly mark: string; readonly negated: boolean }
  /** Every scan of the statement gives rows as they are stored, without merging those of one key. */
  | { readonly kind: 'pre-aggregation' }
  /** A COUNT(DISTINCT …) first spreads its values over buckets. */
  | { readonly kind: 'salted-distinct' }
  /** Asks for something that no plan shows. `what` completes "no plan shows …". */
  | {
      readonly kind: 'invisible';
      readonly what: string;
      readonly neededByQuery?: boolean;
      readonly variables?: readonly string[];
    };

export type DemandOf<K extends Demand['kind']> = Extract<Demand, { readonly kind: K }>;

export type RowsOperator = '#' | '+' | '-' | '*';

interface Negatable {
  readonly negated: boolean;
}

interface OnRelations {
  readonly relations: readonly string[];
}

export interface ScanDemand extends Negatable {
  readonly kind: 'scan';
  readonly relation: string;
  readonly method: ScanMethod;
  /** Any one of them will do. */
  readonly indexes: readonly string[];
  readonly regexp: boolean;
}

/** How a join's right side is asked to reach it. */
export interface MovementWish {
  /** As the hint spells it, in lower case. */
  readonly word: string;
  readonly accepts: readonly Distribution[];
  /** What an optimizer that reads the word otherwise accepts instead. */
  readonly acceptsOn?: Readonly<Partial<Record<Optimizer, readonly Distribution[]>>>;
  /** Distributions that may or may not be what the word means. */
  readonly arguable?: readonly Distribution[];
  /** Only a hash join honours it. */
  readonly hashOnly?: boolean;
  /** Why an engine that reads the word may still not do it. */
  readonly whyNot?: string;
  /** The key is also salted against skew. */
  readonly salted?: boolean;
}

export interface JoinStep extends JoinRange {
  readonly wish?: MovementWish;
}

export interface JoinOrderDemand extends OnRelations {
  readonly kind: 'join-order';
  /** Ranges of `relations`; a join follows those inside it. */
  readonly steps: readonly JoinStep[];
  /** The left member of each join must be its outer (probe) side. */
  readonly fixesSides: boolean;
}

/** Names no relation: it belongs to the join that it is written on. */
export interface WrittenJoinDemand {
  readonly kind: 'written-join';
  readonly join?: WrittenJoin;
  /** Apart from its statement, a hint can be given with the join's right side: `JOIN [broadcast] c`. */
  readonly right?: readonly string[];
  readonly wish?: MovementWish;
  /** Both sides stay as written; otherwise only the right side is known to be one of the join's inputs. */
  readonly pinsSides: boolean;
  readonly skew?: Skew;
}

/** The column and the hot values of a skew hint. */
export interface Skew {
  /** What the column is qualified with. */
  readonly table?: string;
  readonly hasSignedValue: boolean;
}

/** In lower case. */
export interface ViewName {
  readonly name: string;
  /** A rollup's table, or a view's database. */
  readonly owner?: string;
}

export interface Assignment {
  /** In lower case. */
  readonly name: string;
  readonly value: string;
}

export function assignmentsOf(demand: Demand | undefined): readonly Assignment[] {
  return demand?.kind === 'setting' ? demand.assignments : [];
}

/** The user variables that the demand defines, with their `@` and in lower case. */
export function variablesSetBy(demand: Demand | undefined): readonly string[] {
  return (demand?.kind === 'invisible' && demand.variables) || [];
}

export function relationsNamedBy(demand: Demand | undefined): readonly string[] {
  if (demand && 'relations' in demand) return demand.relations;
  return demand && 'relation' in demand ? [demand.relation] : [];
}

/** The demand is about the join of the relations that it names. */
export function addressesJoin(demand: Demand | undefined): boolean {
  return demand !== undefined && 'relations' in demand && demand.kind !== 'movement';
}

/** The sets of relations whose joins the demand speaks of. */
export function joinsNamedBy(demand: Demand | undefined): (readonly string[])[] {
  if (demand?.kind === 'join-order') return demand.steps.map(({ from, to }) => demand.relations.slice(from, to));
  return addressesJoin(demand) ? [relationsNamedBy(demand)] : [];
}

/** The same for one set of relations in any order. */
export function joinKey(names: readonly string[]): string {
  return names.toSorted().join('\n');
}
