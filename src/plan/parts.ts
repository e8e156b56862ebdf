import { memoizeWeakly } from '../collections.js';
import type { Part, Skeleton } from './skeleton.js';
import type { PlanNode } from './types.js';

/** Every part of every tree, parents first. */
export const partsOf: (skeleton: Skeleton) => readonly Part[] = memoizeWeakly((skeleton) => {
  const parts: Part[] = [];
  const pending = skeleton.trees.map(({ root }) => root).reverse();
  for (let part = pending.pop(); part; part = pending.pop()) {
    parts.push(part);
    if (part.kind !== 'leaf') for (const input of part.inputs.toReversed()) pending.push(input);
  }
  return parts;
});

/** A part's own operator, or a leaf's scans. */
export function operatorsOf(part: Part): readonly PlanNode[] {
  return part.kind === 'leaf' && part.scans.length > 0 ? part.scans : [part.node];
}
