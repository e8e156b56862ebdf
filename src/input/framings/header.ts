import { isHeader, isRuler } from '../landmarks.js';
import { type NumberedLines, nextFilled, textAt } from '../source.js';

/** Where the rows start: past the column's name and its ruler, if they are at `at`. */
export function pastHeader(source: NumberedLines, at: number): number {
  if (!isHeader(textAt(source, at))) return at;
  const next = nextFilled(source, at + 1);
  return isRuler(textAt(source, next)) ? nextFilled(source, next + 1) : next;
}
