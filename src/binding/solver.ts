import { groupBy, memoize } from '../collections.js';
import { contains, overlaps, type Part } from '../plan/skeleton.js';
import { ABSENT, type Domain, type Domains } from './candidates.js';
import type { Clue, Placement } from './clues.js';
import { byIndex, encloses, type Unit } from './units.js';

/** How many candidates one plan's searches may look at in all. Past it, what is still open stays unverifiable. */
const WORK_LIMIT = 6_000_000;

/** The parts that a unit can still be; undefined for a unit that is no one part of the plan. */
export type Solution = (unit: Unit) => Domain | undefined;

/** Rules out what cannot be: two units on one scan, a table outside its subquery, a reading that no clue allows. */
export class Solver {
  /** What is left before any choice is made. */
  readonly domains: Domains;
  /** False where the plan contradicts the domains. */
  readonly isConsistent: boolean;
  /** The units with several candidates left. A search copies and narrows only these. */
  readonly #open: Domains;
  readonly #groupAbove = new Map<Unit, Unit>();
  /** A group that is no one part of the plan is wherever its tables are. */
  readonly #membersOf: (unit: Unit) => readonly Unit[];
  #nestings: (readonly [inner: Unit, outer: Unit])[];
  #clues: readonly Clue[];
  #work = 0;
  #changed = false;

  constructor(domains: Domains, clues: readonly Clue[]) {
    for (const unit of domains.keys()) {
      let group = unit.parent;
      while (group && !domains.has(group)) group = group.parent;
      if (group) this.#groupAbove.set(unit, group);
    }
    this.#membersOf = memoize((unit) =>
      domains.has(unit) ? [unit] : [...domains.keys()].filter((one) => encloses(unit, one)),
    );
    this.#nestings = [...this.#groupAbove];
    this.#clues = clues;
    this.domains = new Map(domains);
    this.isConsistent = this.#propagate(this.domains, 'drop false clues');

    this.#open = new Map([...this.domains].filter(([, domain]) => domain.length > 1));
    const isOpen = (unit: Unit): boolean => this.#membersOf(unit).some((member) => this.#open.has(member));
    this.#nestings = this.#nestings.filter((pair) => pair.some(isOpen));
    this.#clues = this.#clues.filter((clue) => clue.some((reading) => reading.some(([unit]) => isOpen(unit))));
  }

  get #exhausted(): boolean {
    return this.#work > WORK_LIMIT;
  }

  /** Each way to settle `units` and the groups around them. Undefined comes last where the search had to give up. */
  *solutions(units: readonly Unit[]): Generator<Solution | undefined> {
    const wanted = new Set<Unit>();
    for (const unit of units) {
      let next: Unit | undefined = unit;
      while (next && this.#open.has(next) && !wanted.has(next)) {
        wanted.add(next);
        next = this.#groupAbove.get(next);
      }
    }
    if (this.isConsistent) yield* this.#settle(this.#open, [...wanted].sort(byIndex));
    if (this.#exhausted && wanted.size > 0) yield undefined;
  }

  *#settle(domains: Domains, outermostFirst: readonly Unit[]): Generator<Solution> {
    // Past the limit nothing more was ruled out, so these domains prove nothing.
    if (this.#exhausted && outermostFirst.length > 0) return;
    const open = outermostFirst.find((unit) => this.#domainOf(domains, unit).length > 1);
    if (!open) {
      yield (unit) => domains.get(unit) ?? this.domains.get(unit);
      return;
    }
    for (const candidate of this.#domainOf(domains, open)) {
      if (this.#exhausted) return;
      const chosen = new Map(domains).set(open, [candidate]);
      if (this.#propagate(chosen, 'obey clues')) yield* this.#settle(chosen, outermostFirst);
    }
  }

  #domainOf(domains: Domains, unit: Unit): Domain {
    return domains.get(unit) ?? this.domains.get(unit) ?? [];
  }

  #propagate(domains: Domains, mode: 'drop false clues' | 'obey clues'): boolean {
    do {
      this.#changed = false;
      if (!this.#keepInsideGroups(domains) || !this.#keepApart(domains)) return false;
      // A rewrite can rename a column, and so make a condition that the statement does not have.
      if (mode === 'drop false clues') this.#clues = this.#clues.filter((clue) => this.#follow(domains, clue));
      else if (!this.#clues.every((clue) => this.#follow(domains, clue))) return false;
    } while (this.#changed && !this.#exhausted);
    return true;
  }

  /** False where no candidate is left. */
  #restrict(domains: Domains, unit: Unit, allows: (candidate: Domain[number]) => boolean): boolean {
    const domain = this.#domainOf(domains, unit);
    const kept = domain.filter(allows);
    this.#work += domain.length;
    if (kept.length < domain.length) {
      domains.set(unit, kept);
      this.#changed = true;
    }
    return kept.length > 0;
  }

  #keepInsideGroups(domains: Domains): boolean {
    for (const [unit, group] of this.#nestings) {
      const [inner, outer] = [this.#domainOf(domains, unit), this.#domainOf(domains, group)];
      if (inner.includes(ABSENT)) continue;
      this.#work += inner.length * outer.length;
      if (this.#exhausted) return true;
      if (!this.#restrict(domains, unit, (part) => outer.some((site) => liesIn(part, site)))) return false;
      if (!this.#restrict(domains, group, (site) => inner.some((part) => liesIn(part, site)))) return false;
    }
    return true;
  }

  #keepApart(domains: Domains): boolean {
    const claims = this.#claimsIn(domains);
    if (!claims) return false;
    for (const unit of domains.keys()) {
      if (this.#exhausted) return true;
      const admits = memoize((owners: readonly Unit[]) =>
        owners.some((owner) => encloses(owner, unit) || encloses(unit, owner)),
      );
      if (!this.#restrict(domains, unit, (part) => part === ABSENT || (claims.get(part.from) ?? []).every(admits))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Where as many units have the same candidates as there are of these, no other unit can have any of them.
   * Gives the owners of each leaf so claimed; undefined where there are more units than candidates.
   */
  #claimsIn(domains: Domains): Map<number, (readonly Unit[])[]> | undefined {
    const claims = new Map<number, (readonly Unit[])[]>();
    const spell = memoize((domain: Domain) => domain.map((part) => `${part?.from}-${part?.to}`).join());
    const kinship = (unit: Unit): string => `${unit.key} ${spell(this.#domainOf(domains, unit))}`;
    for (const alike of groupBy(domains.keys(), kinship).values()) {
      const parts = this.#domainOf(domains, alike[0]);
      if (alike.length < parts.length || parts.includes(ABSENT)) continue;
      if (alike.length > parts.length) return undefined;
      for (const { from, to } of parts as readonly Part[]) {
        for (let leaf = from; leaf < to; leaf++) {
          const owners = claims.get(leaf);
          if (owners) owners.push(alike);
          else claims.set(leaf, [alike]);
        }
        this.#work += to - from;
      }
    }
    return claims;
  }

  /** False where no reading of the clue is left. */
  #follow(domains: Domains, clue: Clue): boolean {
    if (this.#exhausted) return true;
    const canBe = ([unit, place]: Placement): boolean => {
      const members = this.#membersOf(unit);
      return (
        members.length === 0 ||
        members.some((member) => this.#domainOf(domains, member).some((part) => touches(part, place)))
      );
    };
    const readings = clue.filter((reading) => reading.every(canBe));
    this.#work += clue.length;
    for (const [unit] of readings[0] ?? []) {
      const places = readings.map((reading) => reading.find(([other]) => other === unit)?.[1]);
      if (domains.has(unit) && places.every((place) => place !== undefined)) {
        this.#restrict(domains, unit, (part) => places.some((place) => touches(part, place)));
      }
    }
    return readings.length > 0;
  }
}

function liesIn(part: Domain[number], site: Domain[number]): boolean {
  return part !== ABSENT && site !== ABSENT && contains(site, part);
}

function touches(part: Domain[number], place: Part): boolean {
  return part !== ABSENT && overlaps(part, place);
}
