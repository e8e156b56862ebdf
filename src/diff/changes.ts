import { groupBy, unique } from '../collections.js';
import { type DecisionKind, NO_RUNTIME_FILTER, type StoredDecision } from '../plan/decisions.js';
import { relationsIn, subjectOf, withoutOccurrences } from '../plan/keys.js';
import type { PlanView } from '../plan/view.js';
import { JOIN_WORDS, scanMethodsIn } from '../plan/wording.js';
import { count } from '../words.js';
import { type Difference, differencesBetween, isDistribution } from './differences.js';
import { describeReordering, shortOrder } from './join-order.js';
import type { Change } from './types.js';

/** More changes than this that differ only in their relations or indexes are told as one. */
const MOST_LIKE_CHANGES = 10;

interface ChangeWords {
  readonly subject: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
  readonly isHashJoin: boolean;
}

const MESSAGES: Readonly<Record<DecisionKind, (telling: ChangeWords) => string>> = {
  optimizer: ({ before, after }) => `optimizer: ${before} → ${after}`,
  'join-order': ({ before, after }) => {
    if (before === undefined) return `new join: ${shortOrder(after ?? '')}`;
    return after === undefined
      ? `no longer joined: ${shortOrder(before)}`
      : `join order: ${describeReordering(before, after)}`;
  },
  'build-side': ({ before = '', after = '', isHashJoin }) =>
    `${isHashJoin ? 'build' : 'inner'} side: ${subjectOf(before)} → ${subjectOf(after)}`,
  'join-method': fromTo,
  movement: (telling) => {
    const { subject, before, after } = telling;
    if (after === undefined) return `${subject} is no longer ${before}`;
    if (before === undefined) return `${subject} is now ${after}`;
    return isDistribution(after) ? fromTo(telling) : `${subject} is now ${after} (was ${before})`;
  },
  scan: (telling) => {
    if (telling.after === undefined) return `${telling.subject} is no longer read`;
    return telling.before === undefined ? `${telling.subject} is now read (${telling.after})` : fromTo(telling);
  },
  'runtime-filter': ({ subject, after }) =>
    `${subject} ${after === NO_RUNTIME_FILTER ? 'no longer builds' : 'now builds'} a runtime filter`,
  memoize: ({ subject, after }) => `${subject} ${after ? 'now' : 'no longer'} memoizes its inner side`,
  parallel: ({ subject, before = 'serial', after = 'serial' }) => `${subject}: ${before} → ${after}`,
  aggregation: ({ subject, before = 'none', after = 'none' }) => `aggregation of ${subject}: ${before} → ${after}`,
};

function fromTo({ subject, before, after }: ChangeWords): string {
  return `${subject}: ${before} → ${after}`;
}

/** Where a plan is cut short, only the scans that both plans show can be compared. */
export function changesBetweenPlans(before: PlanView, after: PlanView): Change[] {
  const changes = changesBetween(comparable(before, after), comparable(after, before));
  if (!before.plan.incomplete && !after.plan.incomplete) return changes;
  return changes.filter((change) => change.kind === 'scan' && change.before && change.after);
}

/** A rollup that only one of the two forms can show is no change. */
function comparable(view: PlanView, other: PlanView): readonly StoredDecision[] {
  if (!other.traits.hidesRollups) return view.decisions();
  return view.decisions().map((one) => (one.kind === 'scan' ? { ...one, value: scanMethodsIn(one.value) } : one));
}

/** The decisions that differ, most important first. It needs no `lines`, so either side may come from a baseline. */
export function changesBetween(before: readonly StoredDecision[], after: readonly StoredDecision[]): Change[] {
  const differences = differencesBetween(before, after);
  if (differences.length === 0) return [];
  const hashJoins = new Set(after.filter(({ value }) => value === JOIN_WORDS.hash).map(({ key }) => key));
  return [...groupBy(differences, gistOf).values()]
    .flatMap((similar) => {
      const repeats = [...groupBy(similar, repeatSignature).values()];
      return repeats.length > MOST_LIKE_CHANGES ? [similar] : repeats;
    })
    .map((alike) => changeOf(alike, hashJoins));
}

/** What happened, whatever relations and indexes it happened to. */
function gistOf({ kind, before, after }: Difference): string {
  const namesRelations = kind === 'join-order' || kind === 'build-side';
  const gist = (decision: StoredDecision | undefined): string | undefined =>
    decision && (namesRelations ? decision.kind : scanMethodsIn(decision.value));
  return `${kind}\n${gist(before)}\n${gist(after)}`;
}

function repeatSignature({ key, before, after }: Difference): string {
  return withoutOccurrences(`${key}\n${before?.value}\n${after?.value}`);
}

function changeOf(alike: readonly [Difference, ...Difference[]], hashJoins: ReadonlySet<string>): Change {
  const [{ kind, key, before, after }] = alike;
  const telling = {
    subject: subjectOf(key),
    before: before?.value,
    after: after?.value,
    isHashJoin: hashJoins.has(key),
  };
  const message = MESSAGES[kind](telling);
  return {
    kind,
    key,
    relations: kind === 'optimizer' ? [] : unique(alike.flatMap((difference) => relationsIn(difference.key))),
    ...(before && { before: before.value }),
    ...(after && { after: after.value }),
    message: alike.length === 1 ? message : `${message}, and ${count(alike.length - 1)} more like it`,
    lines: {
      before: alike.flatMap((difference) => difference.before?.lines ?? []),
      after: alike.flatMap((difference) => difference.after?.lines ?? []),
    },
  };
}
