import { sole } from '../collections.js';
import type { JoinOrder } from '../plan/decisions.js';
import { subjectOf } from '../plan/keys.js';
import { orderWords } from '../plan/wording.js';
import { count } from '../words.js';

/** A join order, or a piece of one. */
interface OrderWithShape {
  readonly order: JoinOrder;
  /** Equal for two orders that differ only in the sides of their joins. */
  readonly shape: string;
  readonly inputs: readonly OrderWithShape[];
}

const LONGEST_ORDER_IN_A_MESSAGE = 200;
/** Nobody compares two nests of more relations by eye. */
const MOST_RELATIONS_COMPARED = 6;

function shaped(order: JoinOrder): OrderWithShape {
  if (typeof order === 'string') return { order, shape: JSON.stringify(order), inputs: [] };
  const inputs = order.map(shaped);
  const shapes = inputs.map(({ shape }) => shape).sort();
  return { order, shape: `(${shapes.join(' ')})`, inputs };
}

/** A plan has several orders of the same relations where the branches of a partition-wise join differ. */
export function sameJoins(before: readonly JoinOrder[], after: readonly JoinOrder[]): boolean {
  return ordersLacking(before, after).length === 0 && ordersLacking(after, before).length === 0;
}

function ordersLacking(orders: readonly JoinOrder[], others: readonly JoinOrder[]): OrderWithShape[] {
  const shapes = new Set(others.map((order) => shaped(order).shape));
  return orders.map(shaped).filter(({ shape }) => !shapes.has(shape));
}

/** `before → after`, without the joins on top that both orders end with. */
export function describeReordering(before: readonly JoinOrder[], after: readonly JoinOrder[]): string {
  let one = ordersLacking(before, after)[0] ?? shaped(before[0] ?? '');
  let other = ordersLacking(after, before)[0] ?? shaped(after[0] ?? '');
  for (;;) {
    const [oneRest, otherRest] = [sole(unsharedInputs(one, other)), sole(unsharedInputs(other, one))];
    if (!oneRest?.inputs.length || !otherRest?.inputs.length) break;
    [one, other] = [oneRest, otherRest];
  }
  const inWords = relationsOf(other).length > MOST_RELATIONS_COMPARED ? firstDifference(one, other) : undefined;
  return inWords ?? `${shortOrder(orderWords(one.order))} → ${shortOrder(orderWords(other.order))}`;
}

/** Inner joins first. */
function piecesOf(order: OrderWithShape): OrderWithShape[] {
  const pieces = [order];
  for (const piece of pieces) pieces.push(...piece.inputs);
  return pieces.reverse();
}

function relationsOf(order: OrderWithShape): string[] {
  return piecesOf(order).flatMap((piece) => (typeof piece.order === 'string' ? [piece.order] : []));
}

/** The lowest join that is new, and how many more there are. */
function firstDifference(before: OrderWithShape, after: OrderWithShape): string | undefined {
  const keyOf = (piece: OrderWithShape): string => relationsOf(piece).sort().join(' ');
  const known = new Set(piecesOf(before).map(keyOf));
  const joins = piecesOf(after).filter(({ inputs }) => inputs.length > 0);
  const fresh = joins.filter((join) => !known.has(keyOf(join)));
  const sides = fresh[0]?.inputs.map((input) => subjectOf(keyOf(input)));
  if (!sides) return undefined;
  const share = `${count(fresh.length)} of the ${count(joins.length)} joins ${fresh.length === 1 ? 'is' : 'are'}`;
  return `${sides.join(' now meets ')} first, and ${share} new`;
}

function unsharedInputs(order: OrderWithShape, other: OrderWithShape): OrderWithShape[] {
  return order.inputs.filter((input) => !other.inputs.some(({ shape }) => shape === input.shape));
}

export function shortOrder(text: string): string {
  const half = LONGEST_ORDER_IN_A_MESSAGE / 2;
  if (text.length <= LONGEST_ORDER_IN_A_MESSAGE) return text;
  const start = text.replace(/^\({4,}/, '(…(');
  return `${start.slice(0, start.lastIndexOf(' ', half))} … ${text.slice(text.indexOf(' ', text.length - half) + 1)}`;
}
