import { sum } from '../collections.js';
import { type Context, contextsOf, elapsedMs } from '../plan/contexts.js';
import { keysOf } from '../plan/keys.js';
import { partsOf } from '../plan/parts.js';
import type { Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import { located, type PlanView } from '../plan/view.js';
import { isAttached } from '../plan/walk.js';
import { leafLabel, nodeLabel } from './labels.js';
import { numbersOf, partitionRows, roleOf } from './row-facts.js';
import type { TreeRow } from './types.js';

/** A row, and where in the plan it comes from. */
export interface CompactRow {
  readonly row: TreeRow;
  readonly node: PlanNode;
  /** The part that the operator is, or stands above. */
  readonly part: Part | undefined;
}

interface Draft {
  readonly node: PlanNode;
  readonly parent: Draft | undefined;
  readonly depth: number;
  /** The operator itself, then those folded into it. */
  readonly nodes: PlanNode[];
}

/** The plan without its pass-through operators, and with one row for all the partitions of a table. */
export function compactTree(view: PlanView): CompactRow[] {
  const partOf = new Map<PlanNode, Part>();
  for (const part of partsOf(view.skeleton)) for (const node of [...part.above, part.node]) partOf.set(node, part);
  const leafAt = (node: PlanNode) => {
    const part = partOf.get(node);
    return part?.kind === 'leaf' && part.node === node ? part : undefined;
  };
  const drafts = draftsOf(view.plan.root, (node) => leafAt(node) !== undefined);
  const timings = timingsOf(view, drafts);
  const [keyOf, contextOf] = [keysOf(view), contextsOf(view)];
  return drafts.map((draft) => {
    const { node, depth, nodes } = draft;
    const leaf = leafAt(node);
    const part = partOf.get(node);
    const row: TreeRow = {
      depth,
      kind: leaf?.scans.length ? 'scan' : node.kind,
      label: leaf ? leafLabel(view, leaf) : nodeLabel(node),
      ...located(view, nodes),
      ...numbersOf(view, node),
      ...timings.get(draft),
      ...(part?.node === node && roleOf(part, keyOf)),
      ...(leaf && leaf.scans.length > 1 && { partitions: partitionRows(view, leaf, depth + 1, contextOf) }),
    };
    return { row, node, part };
  });
}

/** An operator is folded into the row above it, as a Hash into its join; at the top, into the first row. */
function draftsOf(root: PlanNode, isLeaf: (node: PlanNode) => boolean): Draft[] {
  const drafts: Draft[] = [];
  const onTop: PlanNode[] = [];
  const pending = [{ node: root, parent: undefined as Draft | undefined, inLeaf: false }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node } = next;
    let { parent } = next;
    const inLeaf = next.inLeaf && !isAttached(node);
    const keepsOneRoot = parent !== undefined || node.children.length === 1;
    if (inLeaf || (passesThrough(node) && keepsOneRoot && !isLeaf(node))) (parent?.nodes ?? onTop).push(node);
    else {
      const nodes = parent ? [node] : [node, ...onTop];
      parent = { node, parent, depth: parent ? parent.depth + 1 : 0, nodes };
      drafts.push(parent);
    }
    for (const child of node.children.toReversed())
      pending.push({ node: child, parent, inLeaf: inLeaf || isLeaf(node) });
  }
  return drafts;
}

function passesThrough(node: PlanNode): boolean {
  if (node.kind === 'exchange') return node.movement === 'local';
  return node.kind === 'pass' || node.kind === 'subquery';
}

type RowTiming = Pick<TreeRow, 'timeMs' | 'ownTimeMs'>;

function timingsOf(view: PlanView, drafts: readonly Draft[]): Map<Draft, RowTiming> {
  const contextOf = contextsOf(view);
  const timings = new Map<Draft, RowTiming>();
  const totals = new Map(drafts.map((draft) => [draft, totalMs(view, draft, contextOf)]));
  const slowestReaders = new Map<string, Draft>();
  for (const [draft, total = 0] of totals) {
    if (draft.node.kind !== 'cte-scan') continue;
    const slowest = slowestReaders.get(draft.node.cte);
    if (!slowest || total > (totals.get(slowest) ?? 0)) slowestReaders.set(draft.node.cte, draft);
  }
  // Facts are parsed on demand, and one row may fold thousands of partitions.
  const { printsOwnTimes } = view.traits;
  const below = new Map<Draft | undefined, number>();
  const charge = (payer: Draft | undefined, ms: number) => below.set(payer, (below.get(payer) ?? 0) + ms);
  for (const draft of drafts.toReversed()) {
    const printedOwn = printsOwnTimes ? sum(draft.nodes.map((node) => view.facts(node).ownTimeMs)) : undefined;
    if (printedOwn !== undefined) totals.set(draft, printedOwn + (below.get(draft) ?? 0));
    // A CTE runs on the clock of the scan that reads it first. An operator without a time passes on that of its inputs.
    const payer = draft.node.kind === 'cte' ? slowestReaders.get(draft.node.cte) : draft.parent;
    charge(payer, totals.get(draft) ?? below.get(draft) ?? 0);
  }
  for (const [draft, total] of totals) {
    if (total === undefined) continue;
    timings.set(draft, { timeMs: rounded(total), ownTimeMs: rounded(Math.max(0, total - (below.get(draft) ?? 0))) });
  }
  return timings;
}

function totalMs(view: PlanView, { node, parent }: Draft, contextOf: (node: PlanNode) => Context): number | undefined {
  const own = elapsedMs(view.facts(node), contextOf(node));
  // The first row also answers for the operators folded into it from above.
  return parent ? own : (elapsedMs(view.facts(view.plan.root), contextOf(view.plan.root)) ?? own);
}

function rounded(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}
