import { unique } from '../collections.js';
import { subjectOf } from '../plan/keys.js';
import { count } from '../words.js';

/** A `join-order` value, read back. */
interface WrittenOrder {
  readonly text: string;
  /** Equal for two orders that differ only in the sides of their joins. */
  readonly shape: string;
  readonly inputs: readonly WrittenOrder[];
}

const TOKEN = /[()]|\{(?:"[^"]*"|[^"}])*\}|(?:"[^"]*"|[^\s"()])+/g;
const LONGEST_ORDER_IN_A_MESSAGE = 200;
/** Nobody compares two nests of more relations by eye. */
const MOST_RELATIONS_COMPARED = 6;

/** Several orders stand side by side where the partitions of a partition-wise join differ. */
function readOrders(value: string): WrittenOrder[] {
  const open: WrittenOrder[][] = [];
  let current: WrittenOrder[] = [];
  for (const token of value.match(TOKEN) ?? []) {
    if (token === '(') {
      open.push(current);
      current = [];
    } else if (token === ')') {
      const inputs = current;
      current = open.pop() ?? [];
      const shapes = inputs.map(({ shape }) => shape).sort();
      current.push({ text: `(${inputs.map(({ text }) => text).join(' ')})`, shape: `(${shapes.join(' ')})`, inputs });
    } else if (token !== '+') current.push({ text: token, shape: token, inputs: [] });
  }
  return current;
}

export function sameJoins(before: string, after: string): boolean {
  const shapesOf = (value: string): string =>
    unique(readOrders(value).map(({ shape }) => shape))
      .sort()
      .join();
  return shapesOf(before) === shapesOf(after);
}

/** `before → after`, without the joins on top that both orders end with. */
export function describeReordering(before: string, after: string): string {
  let [[one], [other]] = [readOrders(before), readOrders(after)];
  while (one && other) {
    const [oneRest, otherRest] = [unsharedInputs(one, other), unsharedInputs(other, one)];
    if (![oneRest, otherRest].every((rest) => rest.length === 1 && rest[0]?.inputs.length)) break;
    [[one], [other]] = [oneRest, otherRest];
  }
  const inWords =
    one && other && relationsOf(other).length > MOST_RELATIONS_COMPARED ? firstDifference(one, other) : undefined;
  return inWords ?? `${shortOrder(one?.text ?? before)} → ${shortOrder(other?.text ?? after)}`;
}

/** Inner joins first. */
function piecesOf(order: WrittenOrder): WrittenOrder[] {
  const pieces = [order];
  for (const piece of pieces) pieces.push(...piece.inputs);
  return pieces.reverse();
}

function relationsOf(order: WrittenOrder): string[] {
  return piecesOf(order).flatMap(({ text, inputs }) => (inputs.length === 0 ? [text] : []));
}

/** The lowest join that is new, and how many more there are. */
function firstDifference(before: WrittenOrder, after: WrittenOrder): string | undefined {
  const known = new Set(piecesOf(before).map(({ shape }) => shape));
  const joins = piecesOf(after).filter(({ inputs }) => inputs.length > 0);
  const fresh = joins.filter(({ shape }) => !known.has(shape));
  const sides = fresh[0]?.inputs.map((input) => subjectOf(relationsOf(input).sort().join(' ')));
  if (!sides) return undefined;
  const share = `${count(fresh.length)} of the ${count(joins.length)} joins`;
  return `${sides.join(' now meets ')} first, and ${share} are built differently`;
}

function unsharedInputs(order: WrittenOrder, other: WrittenOrder): WrittenOrder[] {
  return order.inputs.filter((input) => !other.inputs.some(({ shape }) => shape === input.shape));
}

export function shortOrder(text: string): string {
  const half = LONGEST_ORDER_IN_A_MESSAGE / 2;
  if (text.length <= LONGEST_ORDER_IN_A_MESSAGE) return text;
  const start = text.replace(/^\({4,}/, '(…(');
  return `${start.slice(0, start.lastIndexOf(' ', half))} … ${text.slice(text.indexOf(' ', text.length - half) + 1)}`;
}
