import { groupBy, sole, unique } from '../collections.js';
import type { Leaf, Part } from '../plan/skeleton.js';
import type { Query, Relation, Statement } from '../sql/types.js';
import { listed } from '../words.js';
import { ABSENT, type Candidates, candidatesFor, type Domains } from './candidates.js';
import { type ClueSource, cluesIn } from './clues.js';
import { type Keys, keysFor } from './keys.js';
import { Solver } from './solver.js';
import { type Binding, failing, type Places, type Unbound, undecided } from './types.js';
import { encloses, type Unit, unitIn, unitsOf } from './units.js';

/** One or more relations of a statement, or a subquery, taken together. */
export type Operand = readonly (Relation | Query)[];

export interface OutlineSource extends Pick<ClueSource, 'skeleton' | 'syntax' | 'usesAliases' | 'conditions'> {
  readonly statement: Statement;
  readonly byAlias: boolean;
}

/** Ties a statement's relations to a plan that may name only their tables. */
export class OutlineBinder {
  readonly #keys: Keys;
  readonly #units: readonly Unit[];
  readonly #copiesOf: Map<Relation | Query | undefined, Unit[]>;
  readonly #candidates: Candidates;
  readonly #solver: Solver;
  readonly #hasSubqueries: boolean;

  constructor(source: OutlineSource) {
    this.#keys = keysFor(source.skeleton, source.statement, source.byAlias);
    this.#units = unitsOf(source.statement, this.#keys) ?? [];
    this.#hasSubqueries = this.#units.some(({ subquery }) => subquery);
    this.#copiesOf = groupBy(this.#units, ({ relation, query }) => relation ?? query);
    this.#candidates = candidatesFor(this.#units, source.skeleton, this.#keys);
    this.#solver = solverFor({ ...source, units: this.#units, keys: this.#keys, domains: this.#candidates.domains });
  }

  /** The statement's name for each leaf that is one relation for sure. */
  settledNames(): Map<Leaf, string> {
    const names = new Map<Leaf, string>();
    for (const [{ key, relation }, domain] of this.#solver.domains ?? []) {
      const part = sole(domain);
      if (key !== undefined && relation && part?.kind === 'leaf') names.set(part, relation.name);
    }
    return names;
  }

  bind(operands: readonly Operand[]): Places {
    const copies = operands.flat().map((source) => this.#copiesOf.get(source) ?? []);
    const mostCopied = copies.reduce((most, next) => (next.length > most.length ? next : most), []);
    const places = mostCopied
      .map(({ copy }) => operands.map((operand) => operand.map((source) => unitIn(copy, source))))
      .filter((units): units is Unit[][] => units.flat().every((unit) => unit !== undefined));
    if (places.length > 0) return places.map((units) => this.#bindings(units));
    return [[failing('relation-removed', 'the hint stands in a CTE that the query never reads', true)]];
  }

  *#bindings(operands: readonly (readonly Unit[])[]): Generator<Binding | Unbound> {
    const pieces = operands.map((units) => units.flatMap((unit) => this.#piecesOf(unit)));
    const lost = this.#whyLost(pieces.flat());
    // Views that cannot be told apart do not hide a join whose sides are known by their other tables.
    const amongViews = lost?.failed === false && pieces.every((units) => units.some((unit) => this.#isPlaced(unit)));
    if (lost && !amongViews) {
      yield lost;
      return;
    }
    const anchor = operands[0]?.[0] as Unit;
    let found = false;
    for (const domains of this.#solver.solutions([...pieces.flat(), ...this.#rivalsOfBystanders(anchor)])) {
      found = true;
      yield this.#bindingIn(domains, pieces, anchor, amongViews);
    }
    if (found && !this.#solver.exhausted) return;
    const isOpen = (unit: Unit): boolean => (this.#solver.domains?.get(unit)?.length ?? 2) > 1;
    if (!found || pieces.flat().some(isOpen))
      yield undecided('ambiguous-binding', 'the plan does not show which scan is which relation');
  }

  /** The units that make up a relation in the plan: itself, or else what it holds apart from subqueries in expressions. */
  #piecesOf(unit: Unit, from = unit.index): Unit[] {
    const pieces: Unit[] = [];
    for (let index = from; index < unit.end; ) {
      const piece = this.#units[index] as Unit;
      const isOwn = piece.subquery === unit.subquery;
      const isWhole = piece.key !== undefined || this.#isPlaced(piece);
      if (isOwn && isWhole) pieces.push(piece);
      index = isOwn && !isWhole ? index + 1 : piece.end;
    }
    return pieces;
  }

  #isPlaced(unit: Unit): boolean {
    return this.#solver.domains?.has(unit) ?? false;
  }

  /** A scan must be settled to tell whether it is a FROM item of the hint's block or belongs to a subquery. */
  #rivalsOfBystanders({ parent }: Unit): Unit[] {
    if (!parent || !this.#hasSubqueries) return [];
    return this.#piecesOf(parent, parent.index + 1);
  }

  #whyLost(pieces: readonly Unit[]): Unbound | undefined {
    const { domains, missing, unexplained, hasSurplus } = this.#candidates;
    const lost = pieces.filter((unit) => !domains.has(unit));
    if (lost.length === 0) return undefined;
    const names = listed(unique(lost.map(({ relation }) => relation?.name ?? '')));
    const view = unexplained.flatMap(({ scans }) => scans).find(({ rewritten }) => rewritten);
    const missingTables = unique(missing.map(({ key }) => key)).length;
    if (view && missing.length > 1)
      return failing('relation-removed', `the materialized view ${view.table} replaced ${names}`);
    if (unexplained.length < missingTables && !hasSurplus) {
      return failing('relation-removed', `the plan does not read ${names}: the optimizer pruned or replaced it`, true);
    }
    if (missing.length === 1 && !hasSurplus) return undefined;
    return undecided(
      'ambiguous-binding',
      `the plan does not show which of its tables stand for ${names}, probably a view`,
    );
  }

  #bindingIn(
    domains: Domains,
    pieces: readonly (readonly Unit[])[],
    anchor: Unit,
    amongViews: boolean,
  ): Binding | Unbound {
    const absent = pieces.flat().find((unit) => domains.get(unit)?.[0] === ABSENT);
    if (absent) return failing('relation-removed', `the plan does not read ${absent.relation?.name}`, true);
    // The one table that the plan lacks is a view, made of the tables that the statement lacks.
    const partsOf = (unit: Unit): readonly Part[] =>
      (domains.get(unit) as Part[] | undefined) ?? (amongViews ? [] : this.#candidates.unexplained);
    const operands = pieces.map((units) => units.flatMap(partsOf));
    if (operands.some(({ length }) => length === 0))
      return undecided('ambiguous-binding', 'a relation that reads no table cannot be found in the plan');
    return {
      operands,
      isBystander: (leaf) =>
        this.#isBystander(domains, leaf, anchor) ?? (amongViews || this.#keys.ofLeaf(leaf) === undefined),
    };
  }

  /** Undefined for a leaf that is no relation of the statement. */
  #isBystander(domains: Domains, leaf: Leaf, anchor: Unit): boolean | undefined {
    const takers = [...domains].filter(
      ([unit, parts]) =>
        (unit.key !== undefined || unit.weight === 0) &&
        parts.some((part) => part && part.from <= leaf.from && leaf.from < part.to),
    );
    if (takers.length === 0) return undefined;
    return takers.every(([{ subquery }]) => subquery !== undefined && !encloses(subquery, anchor));
  }
}

/** Where the plan contradicts what its filters or its subtrees suggest, those are given up in turn. */
function solverFor(source: ClueSource): Solver {
  const { domains } = source;
  if ([...domains.values()].every(({ length }) => length === 1))
    return firstConsistent([domains, tablesOnly(domains)], []);
  const { joins, owners } = cluesIn(source);
  const filtered: Domains = new Map(
    Array.from(domains, ([unit, parts]) => {
      const mayOwn = (part: Part | null): boolean =>
        unit.key === undefined || part?.kind !== 'leaf' || (owners.get(part)?.has(unit) ?? true);
      return [unit, parts.filter(mayOwn)];
    }),
  );
  return firstConsistent([filtered, domains, tablesOnly(filtered), tablesOnly(domains)], joins);
}

function tablesOnly(domains: Domains): Domains {
  return new Map([...domains].filter(([unit]) => unit.key !== undefined));
}

function firstConsistent(attempts: readonly Domains[], clues: ConstructorParameters<typeof Solver>[1]): Solver {
  let solver: Solver | undefined;
  for (const domains of attempts) if (!solver?.domains) solver = new Solver(domains, clues);
  return solver as Solver;
}
