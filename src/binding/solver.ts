import { groupBy, memoize } from '../collections.js';
import { contains, overlaps, type Part } from '../plan/skeleton.js';
import { ABSENT, type Domains } from './candidates.js';
import type { Clue, Placement } from './clues.js';
import { encloses, type Unit } from './units.js';

/** How many candidates one plan's searches may look at in all. Past it, what is still open stays unverifiable. */
const WORK_LIMIT = 6_000_000;

/** Rules out what cannot be: two units on one scan, a table outside its subquery, a reading that no clue allows. */
export class Solver {
  #work = 0;
  #changed = false;
  #clues: readonly Clue[];
  readonly #groupAbove = new Map<Unit, Unit>();
  /** A group that is no one part of the plan is wherever its tables are. */
  readonly #membersOf: (unit: Unit) => readonly Unit[];
  /** What is left before any choice is made; undefined where the plan contradicts the statement. */
  readonly domains: Domains | undefined;

  constructor(domains: Domains, clues: readonly Clue[]) {
    for (const unit of domains.keys()) {
      let group = unit.parent;
      while (group && !domains.has(group)) group = group.parent;
      if (group) this.#groupAbove.set(unit, group);
    }
    this.#membersOf = memoize((unit) =>
      domains.has(unit) ? [unit] : [...domains.keys()].filter((one) => encloses(unit, one)),
    );
    this.#clues = clues;
    const narrowed = new Map(domains);
    this.domains = this.#propagate(narrowed, 'drop false clues') ? narrowed : undefined;
  }

  get exhausted(): boolean {
    return this.#work > WORK_LIMIT;
  }

  /** Each way to settle `units` and the groups around them. It stops early when the solver is `exhausted`. */
  *solutions(units: readonly Unit[]): Generator<Domains> {
    const wanted = new Set<Unit>();
    for (const unit of units) {
      for (let one: Unit | undefined = unit; one && !wanted.has(one); one = this.#groupAbove.get(one)) wanted.add(one);
    }
    const outermostFirst = [...wanted].sort((one, other) => one.index - other.index);
    if (this.domains) yield* this.#settle(this.domains, outermostFirst);
  }

  *#settle(domains: Domains, units: readonly Unit[]): Generator<Domains> {
    const open = units.find((unit) => (domains.get(unit)?.length ?? 0) > 1);
    if (!open) {
      yield domains;
      return;
    }
    for (const candidate of domains.get(open) ?? []) {
      if (this.exhausted) return;
      const chosen = new Map(domains).set(open, [candidate]);
      if (this.#propagate(chosen, 'obey clues')) yield* this.#settle(chosen, units);
    }
  }

  #propagate(domains: Domains, mode: 'drop false clues' | 'obey clues'): boolean {
    do {
      this.#changed = false;
      if (!this.#keepInsideGroups(domains) || !this.#keepApart(domains)) return false;
      // A rewrite can rename a column, and so make a condition that the statement does not have.
      if (mode === 'drop false clues') this.#clues = this.#clues.filter((clue) => this.#follow(domains, clue));
      else if (!this.#clues.every((clue) => this.#follow(domains, clue))) return false;
    } while (this.#changed && !this.exhausted);
    return true;
  }

  #restrict(domains: Domains, unit: Unit, allows: (part: Part) => boolean): boolean {
    const domain = domains.get(unit) ?? [];
    const kept = domain.filter((part) => part === ABSENT || allows(part));
    this.#work += domain.length;
    if (kept.length < domain.length) {
      domains.set(unit, kept);
      this.#changed = true;
    }
    return kept.length > 0;
  }

  #keepInsideGroups(domains: Domains): boolean {
    for (const [unit, group] of this.#groupAbove) {
      const [inner = [], outer = []] = [domains.get(unit), domains.get(group)];
      if (inner.includes(ABSENT)) continue;
      this.#work += inner.length * outer.length;
      if (this.exhausted) return true;
      const fits = (part: Part | null, site: Part | null): boolean =>
        part !== ABSENT && site !== ABSENT && contains(site, part);
      if (!this.#restrict(domains, unit, (part) => outer.some((site) => fits(part, site)))) return false;
      if (!this.#restrict(domains, group, (site) => inner.some((part) => fits(part, site)))) return false;
    }
    return true;
  }

  /** Where as many units have the same candidates as there are of these, no other unit can have any of them. */
  #keepApart(domains: Domains): boolean {
    const claimants = new Map<number, Unit[][]>();
    const signature = (unit: Unit): string =>
      `${unit.key} ${domains.get(unit)?.map((part) => `${part?.from}-${part?.to}`)}`;
    for (const alike of groupBy(domains.keys(), signature).values()) {
      const parts = domains.get(alike[0]) ?? [];
      this.#work += alike.length * parts.length;
      if (alike.length < parts.length || parts.includes(ABSENT)) continue;
      if (alike.length > parts.length) return false;
      for (const part of parts) {
        for (let leaf = part?.from ?? 0; leaf < (part?.to ?? 0); leaf++)
          claimants.set(leaf, [...(claimants.get(leaf) ?? []), alike]);
      }
    }
    for (const unit of domains.keys()) {
      const isKin = (owner: Unit): boolean => encloses(owner, unit) || encloses(unit, owner);
      const verdicts = new Map<Unit[], boolean>();
      const admits = (owners: Unit[]): boolean =>
        verdicts.get(owners) ?? verdicts.set(owners, owners.some(isKin)).get(owners) === true;
      if (!this.#restrict(domains, unit, (part) => (claimants.get(part.from) ?? []).every(admits))) return false;
    }
    return true;
  }

  /** False where no reading of the clue is left. */
  #follow(domains: Domains, clue: Clue): boolean {
    const canBe = ([unit, part]: Placement): boolean => {
      const members = this.#membersOf(unit);
      const reaches = (member: Unit): boolean =>
        domains.get(member)?.some((one) => one !== ABSENT && overlaps(one, part)) ?? false;
      return members.length === 0 || members.some(reaches);
    };
    const readings = clue.filter((reading) => reading.every(canBe));
    this.#work += clue.length;
    for (const [unit] of readings[0] ?? []) {
      const places = readings.map((reading) => reading.find(([other]) => other === unit)?.[1]);
      if (!domains.has(unit) || !places.every((place) => place !== undefined)) continue;
      this.#restrict(domains, unit, (part) => places.some((place) => overlaps(part, place)));
      domains.set(unit, domains.get(unit)?.filter((part) => part !== ABSENT) ?? []);
    }
    return readings.length > 0;
  }
}
