import { enforceLimit } from '../../limits.js';
import type { JoinOrderDemand, JoinStep, MovementWish } from '../demands.js';
import type { Word } from '../hint.js';

/** A join order as written, in any language: names, the brackets of groups, and wishes between operands. */
export type TreeItem = Word | 'open' | 'close' | MovementWish;

interface JoinTree {
  readonly names: Word[];
  readonly steps: JoinStep[];
  /** How many members the list itself has, and then each group in it. */
  readonly groupSizes: number[];
}

interface Group {
  readonly from: number;
  size: number;
  wish?: MovementWish;
}

/** A list joins from the left: `a b c` is `((a b) c)`. Undefined where the brackets do not pair. */
export function readJoinTree(items: readonly TreeItem[]): JoinTree | undefined {
  const tree: JoinTree = { names: [], steps: [], groupSizes: [] };
  const enclosing: Group[] = [];
  let group: Group = { from: 0, size: 0 };
  const addMember = (middle: number): void => {
    if (group.size++ > 0) tree.steps.push({ from: group.from, middle, to: tree.names.length, wish: group.wish });
    group.wish = undefined;
  };
  for (const item of items) {
    if (item === 'open') {
      enforceLimit('nesting', enclosing.push(group));
      group = { from: tree.names.length, size: 0 };
    } else if (item === 'close') {
      const [closed, outer] = [group, enclosing.pop()];
      if (!outer) return undefined;
      tree.groupSizes.push(closed.size);
      group = outer;
      if (closed.size > 0) addMember(closed.from);
    } else if ('accepts' in item) group.wish = item;
    else addMember(tree.names.push(item) - 1);
  }
  enforceLimit('nesting', tree.steps.length);
  tree.groupSizes.unshift(group.size);
  return enclosing.length === 0 ? tree : undefined;
}

export function joinOrderOf({ names, steps }: JoinTree, fixesSides: boolean): JoinOrderDemand {
  return { kind: 'join-order', relations: names.map(({ text }) => text), steps, fixesSides };
}

/** Prints the joins from the inside out. */
export function printJoinTree(
  names: readonly string[],
  steps: readonly JoinStep[],
  join: (left: string, right: string, step: JoinStep) => string,
): string {
  const texts = [...names];
  for (const step of steps) texts[step.from] = join(texts[step.from] ?? '', texts[step.middle] ?? '', step);
  return texts[0] ?? '';
}
