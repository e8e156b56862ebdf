import { startsPlan } from '../forms.js';
import { type NumberedLines, nextFilled } from '../source.js';
import { documentFormat } from '../structured.js';

/** Gives the trimmed value on the nth line from `at` that is not blank. */
export function peeker(source: NumberedLines, at: number, valueAt: (at: number) => string): (nth: number) => string {
  return (nth) => {
    let found = at;
    for (let step = 0; step < nth; step++) found = nextFilled(source, found + 1);
    return valueAt(found).trim();
  };
}

/** Whether rows that lack EXPLAIN's header hold a plan all the same. */
export function holdsPlan(peek: (nth: number) => string): boolean {
  return startsPlan(peek(0), peek(1)) || documentFormat(peek) !== undefined;
}
