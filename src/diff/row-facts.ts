// What a row of a compact tree says beside its label.
import { present, sole } from '../collections.js';
import { type Context, elapsedMs } from '../plan/contexts.js';
import type { KeyOf } from '../plan/keys.js';
import type { Leaf, Part } from '../plan/skeleton.js';
import type { Distribution, PlanNode } from '../plan/types.js';
import { located, type PlanView } from '../plan/view.js';
import { partitionLabel } from './labels.js';
import type { InputMovement, TreeRow } from './types.js';

type MovedSides = readonly [outer: InputMovement | undefined, inner: InputMovement | undefined];

const MOVED_SIDES: Readonly<Record<Distribution, MovedSides>> = {
  broadcast: [undefined, 'broadcast'],
  shuffle: ['shuffle', 'shuffle'],
  'shuffle-reused': [undefined, undefined],
  'bucket-shuffle': ['bucket-shuffle', 'bucket-shuffle'],
  colocate: [undefined, undefined],
  gather: ['gather', 'gather'],
};

export function numbersOf(view: PlanView, node: PlanNode): Partial<TreeRow> {
  const { estimatedRows, actualRows, loops, rowsRemovedByFilter, cost, penalised, spilled } = view.facts(node);
  return present({
    estimatedRows,
    actualRows,
    loops: loops && loops > 1 ? loops : undefined,
    rowsRemovedByFilter,
    cost: penalised ? undefined : cost,
    spilled,
  });
}

/** What the row of a scan, a join or a set operation has as a part of the join order. */
export function roleOf(part: Part, keyOf: KeyOf): Partial<TreeRow> {
  return present({
    relation: part.kind === 'leaf' ? keyOf(part) : undefined,
    method: part.kind === 'join' ? part.node.method : undefined,
    movement: movementOf(part),
  });
}

/** From the exchanges under the join, or from the join's own word in a form that prints none. */
function movementOf(part: Part): InputMovement | undefined {
  const join = part.parent;
  if (join?.kind !== 'join') return undefined;
  const side = join.inputs.indexOf(part);
  const printed = join.inputs.map(printedMovement);
  const distribution = sole(join.node.distributions ?? []);
  return distribution && !printed.some(Boolean) ? MOVED_SIDES[distribution][side] : printed[side];
}

/** An exchange below an aggregate is the aggregate's, not the join's. */
function printedMovement({ above }: Part): InputMovement | undefined {
  for (const node of above) {
    if (node.kind === 'aggregate') return undefined;
    const movement = node.kind === 'exchange' && node.movement;
    if (movement === 'broadcast' || movement === 'shuffle' || movement === 'gather') return movement;
  }
  return undefined;
}

export function partitionRows(
  view: PlanView,
  { scans }: Leaf,
  depth: number,
  contextOf: (node: PlanNode) => Context,
): TreeRow[] {
  return scans.map((scan) => {
    const facts = view.facts(scan);
    const ms = elapsedMs(facts, contextOf(scan)) ?? facts.ownTimeMs;
    return {
      depth,
      kind: 'scan',
      label: partitionLabel(scan),
      ...located(view, [scan]),
      ...numbersOf(view, scan),
      ...present({ relation: scan.table, timeMs: ms, ownTimeMs: ms }),
    };
  });
}
