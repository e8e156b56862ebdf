import { groupBy } from '../collections.js';
import { DECISION_KINDS, type DecisionKind, type StoredDecision } from '../plan/decisions.js';
import { labelsIn } from '../plan/keys.js';
import { DISTRIBUTION_WORDS, EITHER, MIXED, SOMEHOW_MOVED } from '../plan/wording.js';
import { sameJoins } from './join-order.js';

/** One decision as two plans make it. At least one of them does. */
export interface Difference {
  readonly kind: DecisionKind;
  readonly key: string;
  readonly before?: StoredDecision;
  readonly after?: StoredDecision;
}

/** Pairs the decisions of two plans, and keeps the pairs that differ, each difference once. */
export function differencesBetween(before: readonly StoredDecision[], after: readonly StoredDecision[]): Difference[] {
  const [earlier, later] = [groupBy(before, ({ kind }) => kind), groupBy(after, ({ kind }) => kind)];
  const kinds = DECISION_KINDS.filter((kind) => earlier.has(kind) || later.has(kind));
  const pairs = new Map(kinds.map((kind) => [kind, paired(kind, earlier.get(kind), later.get(kind))]));
  const unpaired = (kind: DecisionKind): Difference[] => (pairs.get(kind) ?? []).filter(isOneSided);
  const transientJoins = unpaired('join-method');
  const transient = new Set([...transientJoins, ...unpaired('scan')].map(({ key }) => key));
  const orders = reorderings(pairs.get('join-order') ?? [], transientJoins);
  return [...pairs].flatMap(([kind, ofKind]) =>
    kind === 'join-order'
      ? orders
      : ofKind.filter((pair) => (isOneSided(pair) ? absenceCounts(pair, transient) : valuesDiffer(pair))),
  );
}

/** Leaves out the pairs with equal values. */
function paired(
  kind: DecisionKind,
  before: readonly StoredDecision[] = [],
  after: readonly StoredDecision[] = [],
): Difference[] {
  const unmatched = new Map(before.map((decision) => [decision.key, decision]));
  const pairs: Difference[] = [];
  for (const decision of after) {
    const { key } = decision;
    const earlier = unmatched.get(key);
    unmatched.delete(key);
    if (earlier?.value !== decision.value) pairs.push({ kind, key, before: earlier, after: decision });
  }
  for (const [key, decision] of unmatched) pairs.push({ kind, key, before: decision });
  return pairs;
}

function isOneSided({ before, after }: Difference): boolean {
  return !before || !after;
}

/** The join order tells of joins that came and went, and a form of EXPLAIN may hide a decision. */
function absenceCounts({ kind, key, before, after }: Difference, transient: ReadonlySet<string>): boolean {
  switch (kind) {
    case 'scan':
      return true;
    case 'movement':
      return !transient.has(key) && !isDistribution((before ?? after)?.value ?? '');
    case 'memoize':
    case 'parallel':
    case 'aggregation':
      return !transient.has(key);
    default:
      return false;
  }
}

export function isDistribution(movement: string): boolean {
  return Object.values(DISTRIBUTION_WORDS).some((words) => movement.endsWith(words));
}

function valuesDiffer({ kind, key, before, after }: Difference): boolean {
  const [one, other] = [before?.value ?? '', after?.value ?? ''];
  if (kind === 'movement') return !mayBeOneMovement(one, other);
  if (kind !== 'build-side' || `${one}${other}`.includes(MIXED)) return true;
  // Unless the sides were swapped, the join has other inputs, which is a matter of the join order.
  return new Set(labelsIn(`${one} ${other}`)).size >= labelsIn(key).length && !sharesRelation(one, other);
}

function mayBeOneMovement(one: string, other: string): boolean {
  if (`${one}${other}`.includes(SOMEHOW_MOVED)) return true;
  return one.split(EITHER).some((possible) => other.split(EITHER).includes(possible));
}

function sharesRelation(one: string, other: string): boolean {
  const labels = new Set(labelsIn(one));
  return labelsIn(other).some((label) => labels.has(label));
}

/** The changed join orders, with the lines of only those joins that the other plan lacks. */
function reorderings(orders: readonly Difference[], transientJoins: readonly Difference[]): Difference[] {
  const narrower = (side: 'before' | 'after') => {
    const lines = new Set(transientJoins.flatMap((join) => join[side]?.lines ?? []));
    return (order: StoredDecision | undefined): StoredDecision | undefined => {
      const own = order?.lines?.filter((line) => lines.has(line));
      return order && own?.length ? { ...order, lines: own } : order;
    };
  };
  const [narrowBefore, narrowAfter] = [narrower('before'), narrower('after')];
  return pairedByRelation(orders)
    .filter(({ before, after }) => !before || !after || !sameJoins(before.value, after.value))
    .map((order) => ({ ...order, before: narrowBefore(order.before), after: narrowAfter(order.after) }));
}

/** A run of joins that gained or lost a relation has another key, and is still the same run. */
function pairedByRelation(orders: readonly Difference[]): Difference[] {
  const gone = new Set(orders.filter(({ after }) => !after));
  const goneWith = new Map([...gone].flatMap((order) => labelsIn(order.key).map((label) => [label, order])));
  const kept = orders
    .filter(({ after }) => after)
    .map((order) => {
      if (order.before) return order;
      const candidates = labelsIn(order.key).map((label) => goneWith.get(label));
      const partner = candidates.find((candidate) => candidate && gone.has(candidate));
      if (partner) gone.delete(partner);
      return { ...order, before: partner?.before };
    });
  return [...kept, ...gone];
}
