import { groupBy, memoize, sole } from '../collections.js';
import type { Join, Leaf, Part, Skeleton } from '../plan/skeleton.js';
import type { Conditions, PlanNode } from '../plan/types.js';
import { type Column, type Predicate, predicatesOf } from '../sql/conditions.js';
import { type SqlSyntax, tokenize } from '../sql/lexer.js';
import type { Domains } from './candidates.js';
import type { Keys } from './keys.js';
import { type Mention, mentionsIn } from './mentions.js';
import type { Unit } from './units.js';

/** The unit has a share in the part. */
export type Placement = readonly [Unit, Part];

/** What a condition in the plan shows: of these readings, all the placements of at least one are true. */
export type Clue = readonly (readonly Placement[])[];

export interface Clues {
  readonly joins: readonly Clue[];
  /** For a leaf with a telling filter, the units that it can be. */
  readonly owners: ReadonlyMap<Leaf, ReadonlySet<Unit>>;
}

export interface ClueSource {
  readonly skeleton: Skeleton;
  readonly units: readonly Unit[];
  readonly keys: Keys;
  readonly domains: Domains;
  readonly syntax: SqlSyntax;
  readonly usesAliases: boolean;
  conditions(node: PlanNode): Conditions;
}

/** A condition that could mean more than this tells too little to be worth checking. */
const MOST_READINGS = 64;

/** Tells the scans of one table apart by the plan's join keys and filters, compared with the statement's. */
export function cluesIn(source: ClueSource): Clues {
  const { skeleton, units, keys, domains } = source;
  const mentions = mentionsIn(units);
  const parse = memoize((text: string): Predicate[] => predicatesOf(tokenize(text, source.syntax)));
  const named = groupBy(
    units.flatMap((unit) => qualifiersOf(unit).map((name) => ({ name, unit }))),
    ({ name }) => name,
  );
  const calledBy = ({ qualifier }: Column): Unit[] =>
    source.usesAliases && qualifier !== undefined ? (named.get(qualifier) ?? []).map(({ unit }) => unit) : [];
  const subquerySites = new Set(units.flatMap((unit) => (unit.query?.role === 'in' ? (domains.get(unit) ?? []) : [])));
  const hasUsing = units.some(({ block }) => block?.joins.some(({ condition }) => condition === 'using'));

  function placed(mention: Mention, side: Part, join: Join): Placement {
    if (mention.owner) return [mention.owner, side];
    const key = side.kind === 'leaf' ? keys.ofLeaf(side) : undefined;
    const siblings = mentions.childrenOf(mention.block);
    const owner = siblings.every((unit) => unit.key) ? sole(siblings.filter((unit) => unit.key === key)) : undefined;
    return owner ? [owner, side] : [mention.block, join];
  }

  function byColumnNames(
    join: Join,
    [one, other]: readonly [Column, Column],
    sides: readonly (readonly [Part, Part])[],
  ): Clue {
    // IN and USING make equalities that the statement does not spell out.
    if (join.inputs.some((input) => subquerySites.has(input)) || (hasUsing && one.name === other.name)) return [];
    const readings: Placement[][] = [];
    for (const { mention, equals } of mentions.equalTo(one.name)) {
      for (const partner of equals) {
        if (partner === mention || partner.name !== other.name) continue;
        for (const [first, second] of sides)
          readings.push([placed(mention, first, join), placed(partner, second, join)]);
        if (readings.length > MOST_READINGS) return [];
      }
    }
    return readings;
  }

  function byQualifiers([one, other]: readonly [Column, Column], sides: readonly (readonly [Part, Part])[]): Clue {
    const [firsts, seconds] = [calledBy(one), calledBy(other)];
    if (firsts.length * seconds.length * sides.length > MOST_READINGS) return [];
    const options = (candidates: readonly Unit[], side: Part): Placement[][] =>
      candidates.length === 0 ? [[]] : candidates.map((unit) => [[unit, side]]);
    return sides.flatMap(([first, second]) =>
      options(firsts, first).flatMap((here) => options(seconds, second).map((there) => [...here, ...there])),
    );
  }

  function cluesOfJoin(join: Join): Clue[] {
    const { keys: equalities, keysFollowInputs, filters } = source.conditions(join.node);
    const [outer, inner] = join.inputs;
    const eitherWay = [join.inputs, [inner, outer] as const];
    const cluesOf = (text: string, sides: readonly (readonly [Part, Part])[], isKey: boolean): Clue[] =>
      parse(text).flatMap(({ columns: [one, other, ...more], equatesColumns }) => {
        if (!one || !other || more.length > 0 || (!isKey && one.qualifier === other.qualifier)) return [];
        return [
          byQualifiers([one, other], sides),
          isKey && equatesColumns ? byColumnNames(join, [one, other], sides) : [],
        ];
      });
    return [
      ...equalities.flatMap((text) => cluesOf(text, keysFollowInputs ? [join.inputs] : eitherWay, true)),
      ...filters.flatMap((text) => cluesOf(text, [[join, join]], false)),
    ].filter((clue) => clue.length > 0);
  }

  function testedBy(column: Column, literals: readonly string[] | undefined): readonly Unit[] {
    // A filter on a join key is passed on to the other side of the join.
    if (mentions.equalTo(column.name).length > 0) return [];
    const tests = mentions.testsOf(column.name);
    const shares = (test: Mention): boolean => test.literals?.some((literal) => literals?.includes(literal)) ?? false;
    const fitting = tests.some(shares) ? tests.filter((test) => shares(test) || !test.literals) : tests;
    return fitting.map(({ owner, block }) => owner ?? block);
  }

  function ownersOf(leaf: Leaf, rivals: readonly Unit[]): Set<Unit> {
    const alias = 'alias' in leaf.node && leaf.node.alias !== undefined ? leaf.name.toLowerCase() : undefined;
    const predicates = filtersOn(leaf).flatMap((node) => source.conditions(node).filters.flatMap(parse));
    const groups = [
      (named.get(alias ?? '') ?? []).map(({ unit }) => unit),
      ...predicates.flatMap(({ columns, literals }) =>
        columns.length === 1 ? columns.flatMap((one) => [calledBy(one), testedBy(one, literals)]) : [],
      ),
    ];
    let owners = rivals;
    for (const group of groups) {
      const holders = new Set(group);
      const fitting = holders.size === 0 ? [] : owners.filter((unit) => isHeldBy(unit, holders));
      if (fitting.length > 0) owners = fitting;
    }
    return new Set(owners);
  }

  const rivalsByKey = groupBy(domains.keys(), ({ key }) => key);
  const owners = new Map<Leaf, Set<Unit>>();
  for (const leaf of skeleton.leaves) {
    const rivals = keys.ofLeaf(leaf) === undefined ? [] : (rivalsByKey.get(keys.ofLeaf(leaf)) ?? []);
    if (rivals.length > 1) owners.set(leaf, ownersOf(leaf, rivals));
  }
  return { joins: skeleton.joins.flatMap(cluesOfJoin), owners };
}

/** A CTE's own name can show in the conditions of a reader that has an alias. */
function qualifiersOf({ relation }: Unit): string[] {
  if (!relation?.name) return [];
  return [...new Set([relation.name, relation.cte?.name ?? relation.name].map((name) => name.toLowerCase()))];
}

function isHeldBy(unit: Unit, holders: ReadonlySet<Unit>): boolean {
  for (let current: Unit | undefined = unit; current; current = current.parent) if (holders.has(current)) return true;
  return false;
}

/** The leaf, and the filters that see its rows before anything else changes them. */
function filtersOn(leaf: Leaf): PlanNode[] {
  const from = leaf.above.findLastIndex(({ kind }) => kind !== 'filter' && kind !== 'pass') + 1;
  return [leaf.node, ...leaf.above.slice(from).filter(({ kind }) => kind === 'filter')];
}
