import { usageError } from '../errors.js';
import type { Paths } from '../files/inputs.js';

/** `[BEFORE] AFTER`: a file given alone holds the plan after, or both plans. */
export function planPair([first, second, third]: readonly string[]): Paths {
  if (third !== undefined)
    throw usageError(`${third} is one file too many: give two plans at most, and SQL with --sql`);
  return second === undefined ? { after: first } : { before: first, after: second };
}
