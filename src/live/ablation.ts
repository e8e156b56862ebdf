// Which hint did it? Plans a statement again with fewer of its hints.
import type { Demand } from '../hints/demands.js';
import { applyEdits } from '../hints/edits.js';
import type { Hint } from '../hints/hint.js';
import { patchOf } from '../hints/patch.js';
import { removalOf } from '../hints/removal.js';
import type { HintReport } from '../results.js';
import { counted } from '../words.js';
import { comparePlans } from './compare.js';
import { type Explainer, explain, optionalHints } from './explainer.js';
import type { SentStatement } from './query.js';
import type { Omission, Pruned } from './types.js';

/** One parameter case, with its plan under all the hints and their verdicts in order. */
export interface HintedCase {
  readonly explainer: Explainer;
  readonly plan: string;
  readonly reports: readonly HintReport[];
}

type OmissionEffect = Omit<Omission, 'hint'>;

/** The hints whose whole effect is a plan's decisions and operators. */
export const SEEN_IN_PLANS: ReadonlySet<Demand['kind']> = new Set([
  'scan',
  'disable-index',
  'parallel',
  'join-method',
  'memoize',
  'runtime-filter',
  'movement',
  'rows',
  'join-order',
  'written-join',
  'written-order',
] as const);

const NO_EFFECT: OmissionEffect = { effect: 'none', summary: 'the plan stays the same', changes: [] };
const UNSEEN: OmissionEffect = {
  effect: 'unseen',
  summary: 'the plan stays the same, but a plan cannot show all that this hint does',
  changes: [],
};

export async function omitEach(query: SentStatement, targets: readonly HintedCase[]): Promise<Omission[]> {
  const seen = new Set(seenHints(query, targets));
  const omissions: Omission[] = [];
  for (const hint of optionalHints(query)) {
    const departure = (await departureWithout([hint], targets)) ?? (seen.has(hint) ? NO_EFFECT : UNSEEN);
    omissions.push({ hint: hint.text, ...departure });
  }
  return [...omissions, ...(await omitEachAdvice(query, targets))];
}

/** The reports on the advice follow those on the statement's own hints. */
async function omitEachAdvice(query: SentStatement, targets: readonly HintedCase[]): Promise<Omission[]> {
  const items = targets[0]?.explainer.advice ? targets[0].reports.slice(query.hints.length) : [];
  const omissions: Omission[] = [];
  for (const item of items) {
    const advice = items.flatMap((other) => (other === item ? [] : other.text)).join(' ');
    const advised = targets.map((target) => ({ ...target, explainer: { ...target.explainer, advice } }));
    omissions.push({ hint: item.text, ...((await departureWithout([], advised)) ?? NO_EFFECT) });
  }
  return omissions;
}

/** Each hint is tried without those already removed, since two can cover for each other. */
export async function prune(
  script: string,
  fileName: string,
  query: SentStatement,
  targets: readonly HintedCase[],
): Promise<Pruned> {
  const seen = seenHints(query, targets);
  // Of two that cover for each other, the one to keep is the one that the engine reads.
  const isRead = (hint: Hint): boolean => reportsOf(hint, query, targets).some(({ cause }) => !cause);
  const inOrder = seen.toReversed().sort((one, other) => Number(isRead(one)) - Number(isRead(other)));
  const removed = new Set((await departureWithout(seen, targets)) ? [] : seen);
  for (let size = -1; size < removed.size; ) {
    size = removed.size;
    for (const hint of inOrder) {
      if (!removed.has(hint) && !(await departureWithout([...removed, hint], targets))) removed.add(hint);
    }
  }

  const textsOf = (test: (hint: Hint) => boolean): string[] => query.hints.filter(test).map(({ text }) => text);
  const sql = applyEdits(script, removalOf(script, query.hints, removed));
  return {
    needed: textsOf((hint) => seen.includes(hint) && !removed.has(hint)),
    unseen: textsOf((hint) => !seen.includes(hint)),
    removed: textsOf((hint) => removed.has(hint)),
    sql,
    patch: patchOf(fileName, script, sql),
  };
}

function reportsOf(hint: Hint, { hints }: SentStatement, targets: readonly HintedCase[]): HintReport[] {
  return targets.flatMap(({ reports }) => reports[hints.indexOf(hint)] ?? []);
}

/** The hints of which an unchanged plan proves that they do nothing. */
function seenHints(query: SentStatement, targets: readonly HintedCase[]): Hint[] {
  return query.hints.filter((hint) => {
    const verdicts = reportsOf(hint, query, targets).map(({ verdict }) => verdict);
    if (!(hint.comment ?? hint.bracket) || verdicts.includes('unverifiable')) return false;
    if (hint.demand) return SEEN_IN_PLANS.has(hint.demand.kind);
    // A broken setting wants mending, and a keyword that is only ignored may be newer than hintcheck.
    return !/^set/i.test(hint.keyword) && verdicts.every((verdict) => verdict === 'invalid');
  });
}

/** Undefined where every case keeps its plan. */
async function departureWithout(
  hints: readonly Hint[],
  targets: readonly HintedCase[],
): Promise<OmissionEffect | undefined> {
  for (const { explainer, plan } of targets) {
    const { text, error } = await explain(explainer, hints);
    if (error) return { effect: 'fails', summary: `the statement fails: ${error.message}`, changes: [] };
    const { same, changes } = comparePlans(explainer, plan, text);
    if (same) continue;
    const summary = changes[0]?.message ?? 'the plan has other operators';
    const more = changes.length > 1 ? `, and ${counted(changes.length - 1, 'more change')}` : '';
    return { effect: 'changes-plan', summary: summary + more, changes };
  }
  return undefined;
}
