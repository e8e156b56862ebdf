import type { Move } from '../choices.js';
import { findingMoves } from './findings.js';
import { joinMoves } from './joins.js';
import { orderMoves } from './orders.js';
import type { SearchPosition } from './position.js';
import { rowMoves } from './rows.js';
import { scanMoves } from './scans.js';
import { searchLimitClaim, searchLimitMoves, switchMoves, withJoinSettings } from './settings.js';

/** Moves of one kind. The search shares its time out among the kinds. */
export interface MoveKind {
  movesFrom(position: SearchPosition): Move[];
  /** Its claim on the time, against the others'. */
  claim(position: SearchPosition): number;
}

function onJoins(movesFrom: MoveKind['movesFrom']): MoveKind['movesFrom'] {
  return (position) => withJoinSettings(movesFrom(position), position);
}

/** Until one of them pays, they take turns in this order. */
export const MOVE_KINDS: readonly MoveKind[] = [
  { movesFrom: switchMoves, claim: () => 1.5 },
  { movesFrom: findingMoves, claim: () => 1 },
  { movesFrom: onJoins(joinMoves), claim: () => 1.5 },
  { movesFrom: scanMoves, claim: () => 1 },
  { movesFrom: onJoins(rowMoves), claim: () => 0.4 },
  { movesFrom: onJoins(orderMoves), claim: () => 1 },
  { movesFrom: searchLimitMoves, claim: searchLimitClaim },
];
