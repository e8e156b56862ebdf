import type { BoundPlan } from '../load/bound-plan.js';
import type { Loaded } from '../load/index.js';
import { type Context, contextsOf } from '../plan/contexts.js';
import { keysOf, subjectOf } from '../plan/keys.js';
import { partsOf } from '../plan/parts.js';
import type { Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import { inputsOf } from '../plan/walk.js';
import { type Sizes, sizesOf } from './sizes.js';

export interface AnalyzedPlan extends Pick<Loaded, 'dialect' | 'log' | 'explained'> {
  readonly view: BoundPlan;
}

/** What the rules look at. */
export interface Survey extends AnalyzedPlan, Sizes {
  readonly parts: readonly Part[];
  /** Every operator of a part: those above it, its own, and for a leaf those below. */
  operatorsOf(part: Part): readonly PlanNode[];
  contextOf(node: PlanNode): Context;
  /** The part as a message names it: `o`, `(c o)`. */
  nameOf(part: Part): string;
}

export function surveyOf(subject: AnalyzedPlan): Survey {
  const { dialect, view } = subject;
  const [keyOf, contextOf, parts] = [keysOf(view), contextsOf(view), partsOf(view.skeleton)];
  return {
    parts,
    operatorsOf: (part) => [...part.above, ...(part.kind === 'leaf' ? withinLeaf(part.node) : [part.node])],
    contextOf,
    nameOf: (part) => subjectOf(keyOf(part)),
    ...subject,
    ...sizesOf({ dialect, view, parts, contextOf }),
  };
}

function withinLeaf(top: PlanNode): PlanNode[] {
  const nodes = [top];
  for (const node of nodes) for (const input of inputsOf(node)) nodes.push(input);
  return nodes;
}
