import { groupBy } from '../collections.js';
import { partsOf } from '../plan/parts.js';
import type { Leaf, Part, Skeleton } from '../plan/skeleton.js';
import type { Keys } from './keys.js';
import type { Unit } from './units.js';

/** Stands in a domain where the plan has fewer scans of a table than the statement has mentions. */
export const ABSENT = null;

/** The parts that a unit can be. */
export type Domain = readonly (Part | typeof ABSENT)[];

/** Has the units that are one part of the plan. Those with the same key stand in their order. */
export type Domains = Map<Unit, Domain>;

export interface Candidates {
  readonly domains: Domains;
  /** Tables of the statement that the plan does not scan: views, or tables that were pruned or replaced. */
  readonly missing: readonly Unit[];
  /** Leaves of the plan that read what the statement does not mention. */
  readonly unexplained: readonly Leaf[];
  /** The plan scans some table more often than the statement mentions it. */
  readonly hasSurplus: boolean;
}

export function candidatesFor(units: readonly Unit[], skeleton: Skeleton, keys: Keys): Candidates {
  const domains = groupDomains(units, skeleton, keys);
  const leavesByKey = groupBy(skeleton.leaves, keys.ofLeaf);
  const unitsByKey = groupBy(units, ({ key }) => key);
  unitsByKey.delete(undefined);
  const missing: Unit[] = [];
  let hasSurplus = false;
  for (const [key, mentions] of unitsByKey) {
    const leaves = leavesByKey.get(key) ?? [];
    // A correlated subquery can become a window, which leaves one scan for two mentions.
    const lasting = mentions.filter(({ subquery }) => !subquery || domains.has(subquery));
    const rivals = mentions.length > leaves.length && lasting.length > 0 ? lasting : mentions;
    hasSurplus ||= leaves.length > mentions.length;
    const domain = rivals.length > leaves.length ? [...leaves, ABSENT] : leaves;
    for (const unit of rivals) {
      if (leaves.length === 0) missing.push(unit);
      else domains.set(unit, domain);
    }
  }
  const unexplained = skeleton.leaves.filter(
    (leaf) => keys.ofLeaf(leaf) !== undefined && !unitsByKey.has(keys.ofLeaf(leaf)),
  );
  return { domains, missing, unexplained, hasSurplus };
}

/** A closed group is a subtree with just its tables. Where the plan has none such, its tables are bound one by one. */
function groupDomains(units: readonly Unit[], skeleton: Skeleton, keys: Keys): Domains {
  const isLowest = (part: Part): boolean =>
    keys.weighPart(part) === 0
      ? !part.parent || keys.weighPart(part.parent) > 0
      : part.kind === 'leaf' || part.inputs.every((input) => keys.weighPart(input) < keys.weighPart(part));
  const sites = groupBy(partsOf(skeleton).filter(isLowest), keys.weighPart);
  // Subqueries over the same tables, for each of which the plan has a subtree, have not swapped tables between them.
  const alike = groupBy(
    units.filter(({ block, relation }) => relation && (block?.relations.length ?? 0) > 1),
    ({ weight }) => weight,
  );
  const hasTwinSite = ({ weight, relation }: Unit): boolean =>
    relation !== undefined &&
    (alike.get(weight)?.length ?? 0) > 1 &&
    alike.get(weight)?.length === sites.get(weight)?.length;
  const domains: Domains = new Map();
  const outerWeights = new Map<Unit | undefined, number | undefined>();
  for (const unit of units) {
    const outerWeight = outerWeights.get(unit.parent);
    const isSite =
      unit.weight === 0
        ? unit.relation !== undefined
        : (unit.closed || hasTwinSite(unit)) && (unit.parent ?? unit.sharedCte) !== undefined;
    const all = unit.sharedCte
      ? keys.producersOf(unit.sharedCte).map(({ root }) => root)
      : (sites.get(unit.weight) ?? []);
    const domain = isSite && unit.weight !== outerWeight ? narrowed(unit, all) : [];
    if (domain.length > 0) domains.set(unit, domain);
    outerWeights.set(unit, domain.length > 0 ? unit.weight : outerWeight);
  }
  for (const [weight, rivals] of groupBy(domains.keys(), (unit) => (unit.sharedCte ? -1 : unit.weight))) {
    if (weight >= 0 && rivals.length > (sites.get(weight)?.length ?? 0))
      for (const unit of rivals) domains.delete(unit);
  }
  return domains;
}

function narrowed(unit: Unit, sites: readonly Part[]): readonly Part[] {
  if (unit.sharedCte || unit.weight === 0) return sites;
  const role = unit.query?.role;
  if (role === 'in' || role === 'exists') {
    const likely = sites.filter((site) => isFilteringSide(site) || isAggregated(site) || !site.parent);
    return likely.length > 0 ? likely : sites;
  }
  // GROUP BY on a unique key may vanish, but a scalar subquery without its aggregate has been rewritten.
  const aggregated = sites.filter((site) => isAggregated(site) || site.parent?.kind === 'fork');
  return unit.block?.grouped && (aggregated.length > 0 || role === 'scalar') ? aggregated : sites;
}

function isAggregated({ above }: Part): boolean {
  return above.some(({ kind }) => kind === 'aggregate');
}

/** The part is the subquery's side of a semi or anti join. */
function isFilteringSide(part: Part): boolean {
  if (part.parent?.kind !== 'join') return false;
  const { node, inputs } = part.parent;
  return /semi|anti/.test(node.type) && part === inputs[node.type.startsWith('right') ? 0 : 1];
}
