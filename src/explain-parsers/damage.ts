import type { Plan } from '../plan/types.js';
import type { PlanText } from './plan-text.js';

/** Copying drops the blanks at a line's end, and within a line a plan has at most two in a row. */
export const DROPPED_BLANKS = 2;
const NARROWEST_CUT = 20;

export type Gap = NonNullable<Plan['incomplete']>;

/** Unlike a cut, such a fault is no proof that the rest of the text is as the server printed it. */
export function damagedAt(line: number, reason: string): Gap {
  return { line, reason, damaged: true };
}

export function lostAbove(line: number): Gap {
  return damagedAt(line, 'an operator above this line is missing');
}

/** A pager or a grid cuts all long lines at one width. */
export function widestLines({ lines }: PlanText): number[] {
  const width = lines.reduce((widest, line) => Math.max(widest, line.length), 0);
  const found: number[] = [];
  if (width < NARROWEST_CUT) return found;
  lines.forEach((line, at) => {
    if (line.length >= width - DROPPED_BLANKS) found.push(at);
  });
  return found;
}

export function choppedAt({ numbers }: PlanText, at: number): Gap {
  return damagedAt(numbers[at] ?? 0, 'long lines are cut off at one width');
}
