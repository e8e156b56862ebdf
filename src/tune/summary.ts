import { findingsOf } from '../analyze/findings.js';
import type { Finding, FindingCode } from '../analyze/types.js';
import { firstOfEach, sum, unique } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import type { Change, ComparedRow, PlanTrees } from '../diff/types.js';
import type { BoundPlan } from '../load/bound-plan.js';
import { nodesOf } from '../plan/walk.js';
import { counted, duration, listed } from '../words.js';
import type { TunedTiming, TuneResult } from './types.js';

/** The plan of the statement as given and the faster one, each measured where possible. */
export interface PlanChange {
  readonly dialect: Dialect;
  readonly before: BoundPlan;
  readonly after: BoundPlan;
  readonly changes: readonly Change[];
  readonly trees: PlanTrees;
}

/** Planning is named as a reason where it accounts for this share of the gain. */
const PLANNING_SHARE = 0.25;

/** The decision that mattered most, then what it cured. */
export function whyFaster(change: PlanChange, timing: TunedTiming, savedPlanningMs: number): string {
  const gainMs = timing.beforeMs - timing.afterMs;
  const planning = savedPlanningMs > PLANNING_SHARE * gainMs && `Planning takes ${duration(savedPlanningMs)} less.`;
  const execution = savedPlanningMs < (1 - PLANNING_SHARE) * gainMs && whatItCured(change);
  return [whatChanged(change), execution, planning].filter(Boolean).join(' ');
}

function whatChanged({ before, after, changes, trees }: PlanChange): string {
  const atStake = (index: number): number =>
    sum(trees.before?.filter((row) => row.changes.includes(index)).map(({ ownTimeMs }) => ownTimeMs) ?? []) ?? 0;
  const [index] = [...changes.keys()].sort((one, other) => atStake(other) - atStake(one));
  const others = changes.length > 1 ? `, and ${counted(changes.length - 1, 'smaller change')}` : '';
  if (index !== undefined) return `The main change is ${changes[index]?.message}${others}.`;
  const operatorsOf = ({ plan }: BoundPlan): string[] => unique(nodesOf(plan.root).map(({ operator }) => operator));
  const gone = operatorsOf(before).filter((operator) => !operatorsOf(after).includes(operator));
  return gone.length > 0 ? `The plan does without ${listed(gone)}.` : 'The plan makes the same decisions.';
}

function whatItCured({ before, after, dialect, trees }: PlanChange): string | undefined {
  const remaining = new Set(findingsIn(after, dialect).map(({ message }) => message));
  const cured = findingsIn(before, dialect).find(({ message }) => !remaining.has(message));
  const rows = trees.before ?? [];
  const costliest = rows.reduce<ComparedRow | undefined>(
    (most, row) => ((row.ownTimeMs ?? 0) > (most?.ownTimeMs ?? 0) ? row : most),
    undefined,
  );
  if (!costliest) return cured && `In the old plan: ${cured.message}`;
  const share = Math.round((100 * (costliest.ownTimeMs ?? 0)) / (sum(rows.map(({ ownTimeMs }) => ownTimeMs)) ?? 1));
  const loops = costliest.loops ? `, run ${counted(costliest.loops, 'time')}` : '';
  return `The old plan spent ${share}% of its time in "${costliest.label}"${loops}.${cured ? ` ${cured.message}` : ''}`;
}

export function whyUnchanged(otherPlans: number, { beforeCutOff }: TunedTiming, hadLeader: boolean): string {
  if (otherPlans === 0) return 'No other plan was timed.';
  const tried = `Of ${counted(otherPlans, 'other plan')},`;
  if (hadLeader) return `${tried} none was faster by more than the noise.`;
  return beforeCutOff ? `${tried} none finished in time either: raise the budget.` : `${tried} none was faster.`;
}

/** A hint only works around these. */
const FOR_STATISTICS: readonly FindingCode[] = ['missing-statistics', 'misestimate'];
const FOR_AN_INDEX: readonly FindingCode[] = ['wasteful-filter'];

/** Statistics would have kept the old plan from going wrong; an index helps where the new one still reads in vain. */
export function curesFor({ before, after, dialect }: PlanChange): TuneResult['cures'] {
  const cures = [
    ...findingsIn(before, dialect).filter(({ code }) => FOR_STATISTICS.includes(code)),
    ...findingsIn(after, dialect).filter(({ code }) => FOR_AN_INDEX.includes(code)),
  ];
  return firstOfEach(cures, ({ code }) => code).map(({ code, message, advice }) => ({ code, message, advice }));
}

function findingsIn(view: BoundPlan, dialect: Dialect): Finding[] {
  return findingsOf({ view, dialect, log: { entries: [], messages: [] } });
}
