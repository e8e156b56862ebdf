import { groupBy, sole } from '../collections.js';
import { type Choices, DECISION_KINDS, type Decision, type DecisionKind, sameChoices } from '../plan/decisions.js';
import { labelsIn } from '../plan/keys.js';
import { sameJoins } from './join-order.js';

/** One decision as two plans make it. At least one of them does. */
export type Difference<Kind extends DecisionKind = DecisionKind> = {
  [K in Kind]: { readonly kind: K; readonly key: string; readonly before?: Decision<K>; readonly after?: Decision<K> };
}[Kind];

type Differs<K extends DecisionKind> = (
  one: Decision<K>['choices'],
  other: Decision<K>['choices'],
  key: string,
) => boolean;

/** Doris and StarRocks skip empty partitions, such as those made ahead for next month. */
const NEARLY_ALL = 0.9;
/** Where no plan prints the total, the number read must grow by this factor, and by more than a few. */
const MANY_TIMES_THE_PARTITIONS = 4;
const A_FEW_PARTITIONS = 4;

/** For the kinds in which unequal choices can still be one decision. */
const DIFFERS: { readonly [K in DecisionKind]?: Differs<K> } = {
  'join-order': (one, other) => !sameJoins(one, other),
  'build-side': (one, other, key) => !sole(one) || !sole(other) || areSwapped(one[0], other[0], key),
  movement: (one, other) => !mayBeAmong(one, other) || !mayBeAmong(other, one),
  pruning: ([one], [other]) => losesPruning(one, other) || losesPruning(other, one),
};

/** Pairs the decisions of two plans, and keeps the pairs that differ, each difference once. */
export function differencesBetween(before: readonly Decision[], after: readonly Decision[]): Difference[] {
  const [earlier, later] = [groupBy(before, ({ kind }) => kind), groupBy(after, ({ kind }) => kind)];
  const pairs = DECISION_KINDS.flatMap((kind) => unequalPairs(earlier.get(kind), later.get(kind)));
  const transient = pairs.filter((pair) => isOneSided(pair) && (pair.kind === 'join-method' || pair.kind === 'scan'));
  const transientKeys = new Set(transient.map(({ key }) => key));
  const orders = pairs.filter((pair) => pair.kind === 'join-order');
  return [...pairedByRelation(orders), ...pairs.filter(({ kind }) => kind !== 'join-order')]
    .filter((pair) => (isOneSided(pair) ? absenceCounts(pair, transientKeys) : choicesDiffer(pair)))
    .map(narrowedTo(transient))
    .sort((one, other) => DECISION_KINDS.indexOf(one.kind) - DECISION_KINDS.indexOf(other.kind));
}

function unequalPairs(before: readonly Decision[] = [], after: readonly Decision[] = []): Difference[] {
  const unmatched = new Map(before.map((decision) => [decision.key, decision]));
  const pairs = [];
  for (const decision of after) {
    const { kind, key, choices } = decision;
    const earlier = unmatched.get(key);
    unmatched.delete(key);
    if (!earlier || !sameChoices(earlier.choices, choices)) pairs.push({ kind, key, before: earlier, after: decision });
  }
  for (const [key, decision] of unmatched) pairs.push({ kind: decision.kind, key, before: decision });
  return pairs as Difference[];
}

function isOneSided({ before, after }: Difference): boolean {
  return !before || !after;
}

/** The join order tells of joins that came and went, and a form of EXPLAIN may hide a decision. */
function absenceCounts(pair: Difference, transient: ReadonlySet<string>): boolean {
  switch (pair.kind) {
    case 'join-order':
    case 'scan':
      return true;
    case 'movement':
      return !transient.has(pair.key) && !isDistribution(pair.before ?? pair.after);
    case 'memoize':
    case 'parallel':
    case 'aggregation':
      return !transient.has(pair.key);
    default:
      return false;
  }
}

export function isDistribution(movement: Decision<'movement'> | undefined): boolean {
  return movement !== undefined && 'distributions' in movement.choices[0];
}

function choicesDiffer<K extends DecisionKind>({ kind, key, before, after }: Difference<K>): boolean {
  return !before || !after || (DIFFERS[kind]?.(before.choices, after.choices, key) ?? true);
}

/** Unless the sides were swapped, the join has other inputs, which is a matter of the join order. */
function areSwapped(oneSide: string, otherSide: string, key: string): boolean {
  const labels = [...labelsIn(oneSide), ...labelsIn(otherSide)];
  return new Set(labels).size === labels.length && labels.length >= labelsIn(key).length;
}

function mayBeAmong(movements: readonly Choices['movement'][], others: readonly Choices['movement'][]): boolean {
  const isUnknown = (one: Choices['movement']): boolean => 'moves' in one && one.moves.includes('unknown');
  const possible = (one: Choices['movement']): readonly string[] =>
    'moves' in one ? [`moves ${one.moves}`] : one.distributions;
  if (movements.some(isUnknown) || others.some(isUnknown)) return true;
  return movements.every((one) => possible(one).some((way) => others.flatMap(possible).includes(way)));
}

/** All partitions are read where at most half were. */
function losesPruning(before: Choices['pruning'], after: Choices['pruning']): boolean {
  const total = after.total ?? before.total;
  if (total) return before.read <= (before.total ?? total) / 2 && after.read >= total * NEARLY_ALL;
  return after.read >= before.read * MANY_TIMES_THE_PARTITIONS && after.read > before.read + A_FEW_PARTITIONS;
}

/** A changed join order points at only those joins that the other plan lacks. */
function narrowedTo(transient: readonly Difference[]): (pair: Difference) => Difference {
  const unshared = new Set(transient.flatMap(({ before, after }) => (before ?? after)?.nodes ?? []));
  const narrowed = (order: Decision<'join-order'> | undefined): typeof order => {
    const nodes = order?.nodes.filter((node) => unshared.has(node));
    return order && nodes?.length ? { ...order, nodes } : order;
  };
  return (pair) =>
    pair.kind === 'join-order' ? { ...pair, before: narrowed(pair.before), after: narrowed(pair.after) } : pair;
}

/** A run of joins that gained or lost a relation has another key, and is still the same run. */
function pairedByRelation(orders: readonly Difference<'join-order'>[]): Difference<'join-order'>[] {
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
