import { sum } from '../collections.js';
import type { Lap, Runner, TuningCandidate } from './runner.js';

/** What a case may lose to noise before it counts as slower. */
const TOLERANCE = { factor: 1.05, ms: 0.2 };

/** A candidate with its runs. Noise only ever adds time, so the fastest run stands for it. */
export class TimedCandidate {
  /** For each case of values. */
  readonly laps: Lap[][];

  constructor(readonly candidate: TuningCandidate) {
    this.laps = candidate.explainers.map(() => []);
  }

  get fastest(): Lap[] {
    return this.laps.map(fastestLap);
  }

  get finished(): boolean {
    return this.fastest.every(({ cutOff }) => !cutOff);
  }

  get ms(): number {
    return totalOf(this.fastest);
  }

  get slowestCase(): number {
    const times = this.fastest.map(({ ms }) => ms);
    return times.indexOf(Math.max(...times));
  }

  /** `slack` widens the tolerance, for a comparison of few runs. */
  harmsACase(given: TimedCandidate, slack = 1): boolean {
    const before = given.fastest;
    const isSlower = ({ ms }: Lap, at: number): boolean =>
      ms > (before[at]?.ms ?? 0) * TOLERANCE.factor * slack + TOLERANCE.ms;
    return before.length > 1 && this.fastest.some(isSlower);
  }

  /** Runs every case within one limit. A candidate's round ends at the first case that is cut off. */
  async round(runner: Runner, limitMs: number): Promise<Lap> {
    const round: Lap[] = [];
    const isGiven = !this.candidate.text;
    for (const [at, laps] of this.laps.entries()) {
      const share = (limitMs - totalOf(round)) / (isGiven ? this.laps.length - at : 1);
      const lap = await runner.run(this.candidate, at, share);
      laps.push(lap);
      round.push(lap);
      if (lap.cutOff && !isGiven) break;
    }
    return { ms: totalOf(round), cutOff: round.some(({ cutOff }) => cutOff) };
  }
}

/** Where none finished, the longest that one was allowed. */
export function fastestLap(laps: readonly Lap[]): Lap {
  const finished = laps.flatMap(({ ms, cutOff }) => (cutOff ? [] : ms));
  if (finished.length > 0) return { ms: Math.min(...finished), cutOff: false };
  return { ms: Math.max(0, ...laps.map(({ ms }) => ms)), cutOff: true };
}

export function totalOf(laps: readonly Lap[]): number {
  return sum(laps.map(({ ms }) => ms)) ?? 0;
}
