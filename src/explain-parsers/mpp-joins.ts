import { unique } from '../collections.js';
import { canBroadcast } from '../plan/joins.js';
import type { Distribution, JoinMethod, JoinType, PlanNode } from '../plan/types.js';
import { below, type Role } from './roles.js';

/** Doris writes `LEFT_SEMI_JOIN` or `LEFT SEMI JOIN`, by form; StarRocks always the latter. */
const JOIN_TYPE = /(?:CROSS|FULL|LEFT|RIGHT|INNER)(?:[ _](?:SEMI|ANTI))?/;

const JOIN_TYPES: Readonly<Record<string, JoinType>> = {
  CROSS: 'cross',
  FULL: 'full',
  LEFT: 'left',
  'LEFT SEMI': 'semi',
  'LEFT ANTI': 'anti',
  RIGHT: 'right',
  'RIGHT SEMI': 'right-semi',
  'RIGHT ANTI': 'right-anti',
};

export const ANY_DISTRIBUTION: readonly Distribution[] = ['broadcast', 'shuffle', 'bucket-shuffle', 'colocate'];

export function joinTypeIn(text: string): JoinType {
  return JOIN_TYPES[JOIN_TYPE.exec(text)?.[0].replace('_', ' ') ?? ''] ?? 'inner';
}

export function nestedLoop(type: JoinType): Role {
  return { kind: 'join', method: 'nested-loop', type, distributions: [canBroadcast(type) ? 'broadcast' : 'gather'] };
}

/** A join on keys. Of several possible distributions, those that its type rules out are dropped. */
export function keyedJoin(method: JoinMethod, type: JoinType, possible: readonly Distribution[]): Role {
  const narrows = possible.length > 1 && !canBroadcast(type);
  const distributions = narrows ? possible.filter((distribution) => distribution !== 'broadcast') : possible;
  return { kind: 'join', method, type, distributions };
}

/** What feeds one side of a join, past projections and filters, which move no rows. */
export function feederOf(input: PlanNode | undefined): PlanNode | undefined {
  return below(input, ['pass', 'filter']);
}

/**
 * The distributions that fit the exchanges under a join, in a form that prints them all and names no mode. A side
 * without an exchange lies in its table's buckets or was shuffled earlier, for which the engine's name is `reused`.
 */
export function distributionsOver(inputs: readonly PlanNode[], reused: Distribution): readonly Distribution[] {
  const sides = [feederOf(inputs[0]), feederOf(inputs[1])];
  const [left, right] = sides.map((side) => (side?.kind === 'exchange' ? side.movement : undefined));
  if (inputs.length !== 2) return unique([...ANY_DISTRIBUTION, reused]);
  if (right === 'broadcast') return ['broadcast'];
  if (left === 'gather' && right === 'gather') return ['gather'];

  const unmoved = sides.filter((side) => side?.kind !== 'exchange');
  const possible: Distribution[] = right === 'unknown' ? ['broadcast'] : [];
  if (unmoved.length === 0) return [...possible, 'shuffle'];
  possible.push(unmoved.length === 1 ? 'bucket-shuffle' : 'colocate');
  return unmoved.every((side) => side?.kind === 'scan') ? possible : [...possible, reused];
}
