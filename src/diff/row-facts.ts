// What a row of a compact tree says beside its label.
import { present, sole } from '../collections.js';
import type { KeyOf } from '../plan/keys.js';
import type { Part } from '../plan/skeleton.js';
import { timingsOf } from '../plan/timings.js';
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

/** The row with one for each of its partitions, if it has several. They may be thousands, so only a drawing asks. */
export function withPartitions(view: PlanView, row: TreeRow, part: Part | undefined): TreeRow {
  if (row.relation === undefined || part?.kind !== 'leaf' || part.scans.length < 2) return row;
  const { totalMs } = timingsOf(view);
  const partitions = part.scans.map(
    (scan): TreeRow => ({
      depth: row.depth + 1,
      kind: 'scan',
      label: partitionLabel(scan),
      ...located(view, [scan]),
      ...numbersOf(view, scan),
      ...present({ relation: scan.table, ownTimeMs: totalMs(scan) }),
    }),
  );
  return { ...row, partitions };
}
