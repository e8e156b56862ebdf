import type { HintChoice, Move } from '../choices.js';
import type { SearchPosition } from './position.js';

const TIMES_OFF = 3;

/** Tells the optimizer the rows that its joins really gave: for all that it misjudged, and for each alone. */
export function rowMoves({ runs, view, contextOf, rowsOf, choices }: SearchPosition): Move[] {
  const corrections = runs.flatMap(({ relations, steps, block }) =>
    steps.flatMap(({ from, to, join }): HintChoice | [] => {
      const { estimatedRows: estimated = 1, actualRows: actual } = view.facts(join.node);
      const { repeated, cutShort } = contextOf(join.node);
      if (actual === undefined || repeated || (cutShort && actual < estimated)) return [];
      if (Math.max(actual / estimated, estimated / Math.max(1, actual)) < TIMES_OFF) return [];
      const value = Math.max(1, Math.round(rowsOf(join) ?? actual));
      return { demand: { kind: 'rows', operator: '#', value, relations: relations.slice(from, to) }, block };
    }),
  );
  // An estimate matters only to a join that is left to the optimizer.
  const drop = choices.filter(({ demand }) => demand.kind === 'join-order' || demand.kind === 'join-method');
  const alone = corrections.map((choice, rank) => ({ add: [choice], drop, promise: 0.5 / (1 + rank) }));
  return corrections.length > 1 ? [{ add: corrections, drop, promise: 1 }, ...alone] : alone;
}
