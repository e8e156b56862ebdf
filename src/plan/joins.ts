import type { JoinType } from './types.js';

/** These keep unmatched build rows, which a copy of the build side on every node would repeat. */
const NEVER_BROADCAST: readonly JoinType[] = ['right', 'full', 'right-semi', 'right-anti'];

export function canBroadcast(type: JoinType): boolean {
  return !NEVER_BROADCAST.includes(type);
}
