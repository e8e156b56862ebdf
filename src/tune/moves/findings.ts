import { findingsOf } from '../../analyze/findings.js';
import { readLooseHints } from '../../hints/find.js';
import type { Move } from '../choices.js';
import type { SearchPosition } from './position.js';

/** What `analyze` suggests for the plan: all of it, and each finding's hints alone. */
export function findingMoves(position: SearchPosition): Move[] {
  const suggestions = findingsOf(position).flatMap(({ hint }) =>
    hint ? [readLooseHints(hint, position.dialect.language).flatMap(({ demand }) => (demand ? { demand } : []))] : [],
  );
  const all = suggestions.length > 1 ? [suggestions.flat()] : [];
  return [...all, ...suggestions].map((add, rank) => ({ add, promise: 1 / (1 + rank) }));
}
