import type { Boundaries } from '../explain-parsers/boundaries.js';
import { formOpenedBy } from '../explain-parsers/index.js';
import { unquoted } from './cells.js';
import { type NumberedLines, nextFilled, textAt } from './source.js';

/** What StarRocks and Doris may print ahead of the first operator. */
const PREAMBLE =
  /^(?:EXECUTE IN FE$|WORK ON CBO OPTIMIZER$|Planner: [\w ]{1,20}$|RESOURCE GROUP:|PLAN COST$|(?:CPU|Memory): [\d.E]+$|Using baseline plan|Plan had been tuned|Original query id:|Original time cost:|cost = \d)/;
/** The Plan Advisor's guides, and a ruler. Prose has such lines too, so they only go on with a preamble. */
const IN_PREAMBLE = /^(?:-+$|\d{1,3}: \w+Guide$|Reason: |Advice: )/;
const MAX_PREAMBLE_LINES = 100;

export function startsPlan(text: string, next: string): boolean {
  return PREAMBLE.test(text) || formOpenedBy(text, next) !== undefined;
}

export function cellAt(source: NumberedLines, at: number): string {
  return unquoted(textAt(source, at)).trim();
}

export function cellAfter(source: NumberedLines, at: number): string {
  return cellAt(source, nextFilled(source, at + 1));
}

/** The form of the plan that starts at `start`, and where its first operator is. */
export function planAt(source: NumberedLines, start: number): { form: Boundaries; root: number } | undefined {
  let root = start;
  for (let skipped = 0; skipped < MAX_PREAMBLE_LINES; skipped++) {
    const text = cellAt(source, root);
    const goesOn = root > start && (text === '' || IN_PREAMBLE.test(text));
    if (!goesOn && !PREAMBLE.test(text)) {
      const found = formOpenedBy(text, cellAfter(source, root));
      return found && { form: found, root };
    }
    root = nextFilled(source, root + 1);
  }
  return undefined;
}
