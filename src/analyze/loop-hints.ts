import type { SuggestedChange } from '../pin/suggest.js';
import { mayEndQueryLevel } from '../plan/levels.js';
import type { Join } from '../plan/skeleton.js';
import { timesOff } from './estimates.js';
import { looksUp } from './joins.js';
import type { Survey } from './survey.js';

/** A smaller error does not change a join's method. */
const WORTH_CORRECTING = 2;
/** Each hint lists all the tables under its join, so more would fill pages. */
const MOST_JOINS = 24;

/**
 * Hints for nested loops that ran far more often than planned: keep the join order, and give its joins their true rows,
 * so that the optimizer chooses their methods anew. Rows alone would send it to another order, which it misjudges just
 * as much. Ruling out nested loops would also end the lookups that a large table needs.
 */
export function loopCorrections(loops: readonly Join[], survey: Survey): SuggestedChange[] {
  let top = loops[0];
  while (top?.parent?.kind === 'join' && !top.above.some(mayEndQueryLevel)) top = top.parent;
  if (!top) return [];
  const joins = joinsFrom(top);
  if (joins.length > MOST_JOINS) return [];
  const changes = [
    ...joins.flatMap((join) => trueRows(join, survey)),
    // No hint corrects a scan's estimate, so a side that is read in full each time would still look cheap.
    ...joins
      .filter((join) => loops.includes(join) && !looksUp(join, survey))
      .map((join): SuggestedChange => ({ kind: 'join-method', join, method: 'hash' })),
  ];
  return joins.length > 1 && changes.length > 0 ? [{ kind: 'keep-order', join: top }, ...changes] : changes;
}

/** The joins of one query level, inner ones first. */
function joinsFrom(top: Join): Join[] {
  const joins = [top];
  for (const { inputs } of joins) {
    for (const input of inputs) if (input.kind === 'join' && !input.above.some(mayEndQueryLevel)) joins.push(input);
  }
  return joins.reverse();
}

function trueRows(join: Join, { view, dialect, contextOf, rowsOf, sharersOf }: Survey): SuggestedChange[] {
  const { estimatedRows = 1, loops = 1 } = view.facts(join.node);
  const rows = rowsOf(join);
  // Neither the rows of one run among many nor those of the busiest segment are the join's.
  if (rows === undefined || loops > contextOf(join.node).processes || dialect.countsRowsPerSegment) return [];
  const error = Math.max(1, rows) / Math.max(1, estimatedRows * sharersOf(join.node, join));
  return timesOff(error) < WORTH_CORRECTING ? [] : [{ kind: 'rows', join, rows }];
}
