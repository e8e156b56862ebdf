import { concat, groupBy, lazy, sole } from '../collections.js';
import { partsOf } from '../plan/parts.js';
import { contains, meetingPoint, type Part, type Skeleton } from '../plan/skeleton.js';
import { listed } from '../words.js';
import { type JoinSearches, possibleLevels, sureLevels } from './levels.js';
import { type Binding, failing, nowhere, type Places, type Unbound, undecided } from './types.js';

interface NameSource {
  readonly skeleton: Skeleton;
  readonly joinsAcrossLevels: boolean;
  /** How many relations of the statement have this name; undefined without a statement. */
  declarations(name: string): number | undefined;
  /** The parts for a name that the plan does not print, or why there are none. */
  unprinted(name: string): readonly Part[] | Unbound;
}

/** A part that goes by a name. A subquery's own operators do not fence it off from the query that names it. */
interface NamedPart {
  readonly part: Part;
  readonly isSubquery: boolean;
}

/** Ties names to a plan that prints them, as PostgreSQL's does. A name applies wherever it occurs. */
export class NameBinder {
  readonly #source: NameSource;
  readonly #printed: Map<string, { readonly bearer: NamedPart }[]>;
  readonly #sure: () => JoinSearches;
  readonly #possible: () => JoinSearches;

  constructor(source: NameSource) {
    this.#source = source;
    this.#printed = groupBy(partsOf(source.skeleton).flatMap(namesOf), ({ name }) => name);
    this.#sure = lazy(() => sureLevels(source.skeleton, source.joinsAcrossLevels));
    this.#possible = lazy(() => possibleLevels(source.skeleton));
  }

  bind(names: readonly string[]): Places {
    if (new Set(names).size < names.length) {
      return nowhere(failing('repeated-name', 'the hint names one relation twice'));
    }
    const bearers: (readonly NamedPart[])[] = [];
    const obstacles: Unbound[] = [];
    for (const name of names) {
      const found = this.#bearersOf(name);
      if ('cause' in found) obstacles.push(found);
      else bearers.push(found);
    }
    const obstacle = obstacles.find(({ failed }) => failed) ?? obstacles[0];
    if (obstacle) return nowhere(obstacle);
    if (names.length === 1) return concat(bearers).map((bearer) => [bindingOf([bearer])]);

    const sure = meetings(bearers, this.#sure());
    const taken = new Set(concat(concat(sure)));
    const isLeftOver = bearers.some((ofName) => ofName.some((one) => !taken.has(one)));
    const possible = (isLeftOver ? meetings(bearers, this.#possible()) : []).filter(
      (meeting) => !meeting.flat().some((one) => taken.has(one)),
    );
    const places = [
      ...sure.map((meeting) => this.#onOneLevel(names, meeting)),
      ...possible.flatMap((meeting) => this.#perhapsOnOneLevel(names, meeting)),
    ];
    if (places.length > 0) return places.map((place) => [place]);
    const message = `${listed(names)} are planned on different query levels, so no join has just these`;
    return nowhere(failing('name-out-of-scope', message));
  }

  #bearersOf(name: string): readonly NamedPart[] | Unbound {
    const printed = this.#printed.get(name);
    if (printed) return printed.map(({ bearer }) => bearer);
    const parts = this.#source.unprinted(name);
    return 'cause' in parts ? parts : parts.map((part) => ({ part, isSubquery: true }));
  }

  #onOneLevel(names: readonly string[], meeting: readonly (readonly NamedPart[])[]): Binding | Unbound {
    const twice = names[meeting.findIndex(({ length }) => length > 1)];
    if (twice === undefined) return bindingOf(concat(meeting));
    // The SQL's own repeats were checked by level, and a plan can hide the subquery between them.
    return (this.#source.declarations(twice) ?? 0) > 1 || this.#source.joinsAcrossLevels
      ? undecided('ambiguous-binding', `the plan does not show which "${twice}" the hint means`)
      : failing('ambiguous-name', `two relations on this query level are called "${twice}"`);
  }

  #perhapsOnOneLevel(names: readonly string[], meeting: readonly (readonly NamedPart[])[]): (Binding | Unbound)[] {
    const repeated = meeting.filter(({ length }) => length > 1).flat();
    const fork = meetingPoint(repeated.map(({ part }) => part));
    if (fork?.kind === 'fork') {
      return fork.inputs.map((branch) => {
        const own = meeting.map((bearers) => sole(bearers) ?? bearers.find(({ part }) => contains(branch, part)));
        return own.every((one) => one !== undefined)
          ? { ...bindingOf(own), isBystander: (leaf) => contains(fork, leaf) && !contains(branch, leaf) }
          : ambiguous(names);
      });
    }
    const vouched = names.every((name) => this.#source.declarations(name));
    return [vouched && repeated.length === 0 ? bindingOf(meeting.flat()) : ambiguous(names)];
  }
}

function ambiguous(names: readonly string[]): Unbound {
  return undecided('ambiguous-binding', `the plan does not show whether ${listed(names)} stand on one query level`);
}

function namesOf(part: Part): { name: string; bearer: NamedPart }[] {
  const subqueries = part.above.flatMap((node) => (node.kind === 'subquery' && node.alias ? [node.alias] : []));
  const own = part.kind === 'leaf' ? [{ name: part.name, bearer: { part, isSubquery: false } }] : [];
  return [...own, ...subqueries.map((name) => ({ name, bearer: { part, isSubquery: true } }))];
}

function bindingOf(bearers: readonly NamedPart[]): Binding {
  return { operands: bearers.map(({ part }) => [part]), isBystander: () => false };
}

/** For each level that has all the names, the bearers of each name there. */
function meetings(bearers: readonly (readonly NamedPart[])[], levels: JoinSearches): NamedPart[][][] {
  const levelOf = ({ part, isSubquery }: NamedPart): Part | undefined =>
    levels.get(isSubquery && part.parent?.kind === 'join' ? part.parent : part);
  const byLevel = bearers.map((ofName) => groupBy(ofName, levelOf));
  return [...(byLevel[0]?.keys() ?? [])]
    .filter((level) => byLevel.every((ofName) => ofName.has(level)))
    .map((level) => byLevel.map((ofName) => ofName.get(level) ?? []));
}
