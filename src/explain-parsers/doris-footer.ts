import type { Facts } from '../plan/facts.js';
import type { PlanNode } from '../plan/types.js';
import { unqualified } from './mpp-values.js';
import type { PlanNote } from './printed-tree.js';

const CHOSEN_HEADING = 'MaterializedViewRewriteSuccessAndChose';
const NEXT_HEADING = /^(?:MaterializedView|=====)/;
const AROUND_NAME = /^Names:| chose$/g;
/** Older releases spell it with one n. */
const UNKNOWN_STATISTICS = /^plann?ed with unknown column statistics/;

/** The materialized views that Doris says it substituted, unqualified. */
export function chosenViews(notes: readonly PlanNote[]): ReadonlySet<string | undefined> {
  const views = new Set<string>();
  const heading = notes.findIndex(({ text }) => text.startsWith(CHOSEN_HEADING));
  if (heading < 0) return views;
  for (const { text } of notes.slice(heading + 1)) {
    if (NEXT_HEADING.test(text)) break;
    for (const entry of text.split(','))
      views.add(unqualified(entry.replace(AROUND_NAME, '').replaceAll('#', '.').trim()));
  }
  return views;
}

/** Doris says this once, of the whole plan, so the line is kept as a detail of the root. */
export function unknownStatisticsNote(notes: readonly PlanNote[]): string | undefined {
  return notes.findLast(({ text }) => UNKNOWN_STATISTICS.test(text))?.text;
}

export function footerFacts(node: PlanNode): Facts {
  return UNKNOWN_STATISTICS.test(node.details.at(-1) ?? '') ? { unknownStatistics: true } : {};
}
