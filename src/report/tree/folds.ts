// What a long plan leaves out at first sight.
import { count } from '../../words.js';
import type { DrawnOperator } from './operators.js';

/** A tree this short is shown whole. */
export const UNFOLDED_LINES = 100;
/** Lines kept in view on each side of one that matters. */
const CONTEXT_LINES = 2;
const SHORTEST_FOLD = 4;
/** An operator with this share of the time is never folded away. */
const NOTABLE_TIME_SHARE = 0.05;

export interface LineRun<T> {
  readonly folded: boolean;
  readonly lines: readonly T[];
}

export function isNotable(operator: DrawnOperator | undefined): boolean {
  if (!operator) return false;
  const { depth, status, tags, timeShare = 0 } = operator;
  return depth === 0 || status !== 'same' || tags.length > 0 || timeShare >= NOTABLE_TIME_SHARE;
}

/** Splits lines into runs, and folds those that are far from any line that matters. */
export function foldedRuns<T>(lines: readonly T[], matters: (line: T) => boolean): LineRun<T>[] {
  if (lines.length <= UNFOLDED_LINES) return [{ folded: false, lines }];
  const notable = lines.map(matters);
  const runs: { quiet: boolean; lines: T[] }[] = [];
  for (const [index, line] of lines.entries()) {
    const quiet = !notable.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).includes(true);
    const run = runs.at(-1);
    if (run?.quiet === quiet) run.lines.push(line);
    else runs.push({ quiet, lines: [line] });
  }
  return runs.map((run) => ({ folded: run.quiet && run.lines.length >= SHORTEST_FOLD, lines: run.lines }));
}

export function foldLabel({ lines }: LineRun<unknown>, compared: boolean): string {
  return `… ${count(lines.length)} ${compared ? 'unchanged' : 'more'} operators`;
}
