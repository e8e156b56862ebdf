import { groupBy, memoize, partitionPoint } from '../collections.js';
import type { Leaf } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import type { Column } from '../sql/conditions.js';
import { ABSENT, type Domain, type Domains } from './candidates.js';
import type { ConstraintContext } from './constraints.js';
import type { Mention } from './mentions.js';
import { byIndex, type Unit } from './units.js';

/**
 * Node consistency: leaves each table only the scans whose alias and filters the statement can have given it.
 *
 *     FROM staff e, staff m WHERE m.grade = 'M'    -- the scan with the filter grade = 'M' is m
 */
export function narrowedByFilters(context: ConstraintContext): Domains {
  const { domains, skeleton, keys } = context;
  const rivalsByKey = groupBy(domains.keys(), ({ key }) => key);
  const testedBy = testsExplaining(context);
  const owned: { unit: Unit; leaf: Leaf }[] = [];
  const told = new Set<Leaf>();
  for (const leaf of skeleton.leaves) {
    const key = keys.ofLeaf(leaf);
    const rivals = key === undefined ? [] : (rivalsByKey.get(key) ?? []);
    const owners = rivals.length > 1 ? ownersOf(holdersOf(leaf, context, testedBy), rivals) : rivals;
    if (owners.length === rivals.length) continue;
    told.add(leaf);
    for (const unit of owners) owned.push({ unit, leaf });
  }
  const ownedBy = groupBy(owned, ({ unit }) => unit);
  // Rivals share one domain, so what is left of it for all of them is worked out once.
  const untoldOf = memoize((domain: Domain) => domain.filter((part) => part === ABSENT || !told.has(part as Leaf)));
  const narrowed = (unit: Unit, domain: Domain): Domain => {
    if (unit.key === undefined) return domain;
    const own = ownedBy.get(unit)?.map(({ leaf }) => leaf);
    return own ? [...own, ...untoldOf(domain)].sort(inPlanOrder) : untoldOf(domain);
  };
  return new Map(Array.from(domains, ([unit, domain]) => [unit, narrowed(unit, domain)]));
}

function inPlanOrder(one: Domain[number], other: Domain[number]): number {
  return (one?.from ?? -1) - (other?.from ?? -1);
}

type TestedBy = (column: Column, literals: readonly string[] | undefined) => readonly Unit[];

/** For each thing that the leaf shows, the units one of which must hold it. */
function holdersOf(
  leaf: Leaf,
  { called, qualifiedBy, predicatesIn, conditions }: ConstraintContext,
  testedBy: TestedBy,
): (readonly Unit[])[] {
  const hasAlias = 'alias' in leaf.node && leaf.node.alias !== undefined;
  const tests = filtersOn(leaf)
    .flatMap((node) => conditions(node).filters.flatMap(predicatesIn))
    .filter(({ columns }) => columns.length === 1);
  return [
    hasAlias ? called(leaf.name.toLowerCase()) : [],
    ...tests.flatMap(({ columns, literals }) =>
      columns.flatMap((column) => [qualifiedBy(column), testedBy(column, literals)]),
    ),
  ];
}

/** Narrows the rivals, which are in order, by each list of holders that leaves any. */
function ownersOf(holders: readonly (readonly Unit[])[], rivals: readonly Unit[]): readonly Unit[] {
  return holders.reduce((owners, list) => {
    const countBefore = (index: number): number => partitionPoint(owners, (owner) => owner.index < index);
    const held = new Set(list.flatMap(({ index, end }) => owners.slice(countBefore(index), countBefore(end))));
    return held.size > 0 ? [...held].sort(byIndex) : owners;
  }, rivals);
}

/** The units whose tests of a column can have become a filter with these literals. */
function testsExplaining({ mentions }: ConstraintContext): TestedBy {
  const holderOf = ({ owner, block }: Mention): Unit => owner ?? block;
  const testsOf = memoize((name: string) => {
    const tests = mentions.testsOf(name);
    const byLiteral = groupBy(
      tests.flatMap((test) => (test.literals ?? [undefined]).map((literal) => ({ literal, unit: holderOf(test) }))),
      ({ literal }) => literal,
    );
    return {
      all: tests.map(holderOf),
      withLiteral: (literal?: string): Unit[] => byLiteral.get(literal)?.map(({ unit }) => unit) ?? [],
    };
  });
  return ({ name }, literals = []) => {
    // In `a.x = b.x AND a.x = 1`, the optimizer passes the filter on to b, and may drop it from a.
    if (mentions.equalTo(name).length > 0) return [];
    const { all, withLiteral } = testsOf(name);
    const sharing = literals.flatMap((literal) => withLiteral(literal));
    // Arithmetic can give any literal.
    return sharing.length > 0 ? sharing.concat(withLiteral(undefined)) : all;
  };
}

/** The leaf, and the filters that see its rows before anything else changes them. */
function filtersOn(leaf: Leaf): PlanNode[] {
  const from = leaf.above.findLastIndex(({ kind }) => kind !== 'filter' && kind !== 'pass') + 1;
  return [leaf.node, ...leaf.above.slice(from).filter(({ kind }) => kind === 'filter')];
}
