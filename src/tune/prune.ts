import { groupBy } from '../collections.js';
import { type HintChoice, settingNameOf } from './choices.js';
import type { Runner, TuningCandidate } from './runner.js';
import type { TimedCandidate } from './timed-candidate.js';

/** Takes out each hint without which the plan is the same, and is planned as soon. */
export async function withoutIdleHints({ candidate, ms }: TimedCandidate, runner: Runner): Promise<TuningCandidate> {
  const stopAt = runner.remainingMs / 2;
  const planningLimitMs = 3 * candidate.planningMs + 20;
  const replanned = async ({ choices, planningMs }: TuningCandidate): Promise<number> =>
    (await runner.plan(choices, planningLimitMs))?.planningMs ?? planningMs;
  const allowedMs = Math.min(candidate.planningMs, await replanned(candidate)) * 1.1 + 0.03 * ms + 0.3;
  const isPlannedAsSoon = async (lighter: TuningCandidate, triesLeft = 3): Promise<boolean> =>
    lighter.planningMs <= allowedMs ||
    (triesLeft > 0 && isPlannedAsSoon({ ...lighter, planningMs: await replanned(lighter) }, triesLeft - 1));

  let kept = candidate;
  async function tryWithout(unwanted: readonly HintChoice[]): Promise<void> {
    const rest = kept.choices.filter((choice) => !unwanted.includes(choice));
    if (rest.length === kept.choices.length || runner.remainingMs < stopAt) return;
    const lighter = await runner.plan(rest, planningLimitMs);
    if (lighter?.shape !== candidate.shape || lighter.choices.length > rest.length) return;
    // Only a setting makes planning shorter.
    if (!unwanted.some(settingNameOf) || (await isPlannedAsSoon(lighter))) kept = lighter;
  }
  // Late choices are the most particular, and a switch that does their work is the simpler hint.
  const lateFirst = candidate.choices.toReversed();
  const kinds = [...groupBy(lateFirst, ({ demand }) => demand.kind).values()].filter(({ length }) => length > 2);
  for (const alike of kinds) await tryWithout(alike);
  for (let size = Number.POSITIVE_INFINITY; kept.choices.length < size; ) {
    size = kept.choices.length;
    for (const choice of kept.choices.toReversed()) await tryWithout([choice]);
  }
  return kept;
}
