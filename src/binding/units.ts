import type { ExpandedStatement } from '../levels/views.js';
import { isExpression } from '../sql/structure.js';
import type { Block, Cte, Query, Relation } from '../sql/types.js';
import type { TableKeys } from './keys.js';

/**
 * A node of the statement's tree, once views and inlined CTEs are copied into their places: a table or shared CTE
 * (with a `key`), or a group such as a subquery. Units are the solver's variables.
 */
export interface Unit {
  readonly key?: string;
  readonly relation?: Relation;
  /** For a group that is one block. */
  readonly block?: Block;
  readonly query?: Query;
  /** For the body of a CTE that the plan shares. */
  readonly sharedCte?: Cte;
  /** Its tables form one subtree of the plan. */
  readonly closed: boolean;
  readonly parent?: Unit;
  /** The nearest subquery inside an expression that holds it, or is it. */
  subquery?: Unit;
  readonly copy: Copy;
  /** The units under it are those from `index` up to `end`. */
  readonly index: number;
  end: number;
  /** The multiset hash of the keys under it; 0 where it reads no table. */
  hash: number;
}

/** The statement itself, or one copy of a CTE that the plan has inlined. */
export interface Copy {
  readonly units: Map<Relation | Query, Unit>;
  readonly outer?: Copy;
}

/** CTEs that read each other twice double at each step. Copies far past the size of the input are not in the plan. */
const UNITS_PER_RELATION = 8;
const FEWEST_ALLOWED = 500;

type PendingUnit = Pick<Unit, 'relation' | 'block' | 'query' | 'sharedCte' | 'parent' | 'copy'>;

interface UnitSource {
  readonly resolved: ExpandedStatement;
  readonly keys: TableKeys;
  /** How many leaves the plan has. */
  readonly scans: number;
  /** The optimizer plans the query as a whole, so its tables form one subtree. */
  isWhole(query: Query): boolean;
}

/** Parents first. Undefined where copying the CTEs gets out of hand. */
export function unitsOf(source: UnitSource): Unit[] | undefined {
  const { statement } = source.resolved;
  const most = Math.max(
    FEWEST_ALLOWED,
    UNITS_PER_RELATION * (source.resolved.relations.length + statement.blocks.length + source.scans),
  );
  const units: Unit[] = [];
  const whole: Copy = { units: new Map() };
  const shared = new Set<Cte>();
  const roots: PendingUnit[] = [{ query: statement.query, copy: whole }];
  for (const root of roots) {
    const pending = [root];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const unit = unitFrom(next, units.length, source);
      if (units.push(unit) > most) return undefined;
      const cte = unit.key === undefined || isRecursion(next) ? undefined : unit.relation?.cte;
      if (cte && !shared.has(cte)) roots.push({ query: cte.query, sharedCte: cte, copy: whole });
      if (cte) shared.add(cte);
      for (const child of childrenOf(unit).toReversed()) pending.push(child);
    }
  }
  for (const { parent, end, hash } of units.toReversed()) {
    if (!parent) continue;
    parent.end = Math.max(parent.end, end);
    parent.hash += hash;
  }
  return units;
}

function unitFrom(next: PendingUnit, index: number, { resolved, keys, isWhole }: UnitSource): Unit {
  const key = next.relation && keys.ofRelation(next.relation);
  const query =
    key === undefined && !isRecursion(next)
      ? (next.query ?? (next.relation && resolved.bodyOf(next.relation)))
      : undefined;
  const block = next.block ?? (query?.blocks.length === 1 ? query.blocks[0] : undefined);
  const inExpression = query !== undefined && isExpression(query);
  const closed =
    next.block !== undefined || next.sharedCte !== undefined || inExpression || (query !== undefined && isWhole(query));
  const { relation, sharedCte, parent, copy } = next;
  const [end, hash, subquery] = [index + 1, keys.hashOf(key), parent?.subquery];
  const unit: Unit = { key, relation, block, query, sharedCte, closed, parent, subquery, copy, index, end, hash };
  if (inExpression) unit.subquery = unit;
  const source = relation ?? query;
  if (source) copy.units.set(source, unit);
  return unit;
}

function isRecursion({ relation, parent }: PendingUnit): boolean {
  if (!relation?.cte?.recursive) return false;
  for (let outer = parent; outer; outer = outer.parent) if (outer.query === relation.query) return true;
  return false;
}

function childrenOf(parent: Unit): PendingUnit[] {
  const copy = parent.relation?.cte ? { units: new Map(), outer: parent.copy } : parent.copy;
  if (!parent.block) return parent.query?.blocks.map((block) => ({ block, parent, copy })) ?? [];
  const { relations, subqueries } = parent.block;
  return [
    ...relations.map((relation) => ({ relation, parent, copy })),
    ...subqueries.map((query) => ({ query, parent, copy })),
  ];
}

export function byIndex(one: Unit, other: Unit): number {
  return one.index - other.index;
}

export function encloses(outer: Unit, inner: Unit): boolean {
  return outer.index <= inner.index && inner.index < outer.end;
}

export function unitIn(copy: Copy | undefined, source: Relation | Query): Unit | undefined {
  for (let current = copy; current; current = current.outer) {
    const unit = current.units.get(source);
    if (unit) return unit;
  }
  return undefined;
}
