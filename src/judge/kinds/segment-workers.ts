import type { DemandOf } from '../../hints/demands.js';
import type { Leaf, Part } from '../../plan/skeleton.js';
import type { PlanNode, ScanNode } from '../../plan/types.js';
import type { PlanView } from '../../plan/view.js';
import { nodesOf } from '../../plan/walk.js';
import { counted } from '../../words.js';
import { fails, holds, type JudgeContext, type Outcome, unknown } from '../outcome.js';

/** Cloudberry prints no number of workers. The Motion above a parallel scan has segments times workers as senders. */
export function workersOnSegments(
  { relation, workers }: DemandOf<'parallel'>,
  { scan, leaf }: { readonly scan: ScanNode; readonly leaf: Leaf },
  { view, unhinted }: JudgeContext,
): Outcome {
  const motion = motionAbove(leaf);
  const nodes = motion ? [scan, motion] : [scan];
  const senders = motion && view.facts(motion).senders;
  const segments = unhinted && segmentsOf(unhinted);
  const planned = senders && segments && senders % segments === 0 ? senders / segments : undefined;
  if (planned === workers) return holds(counted(planned, 'worker'), nodes);
  const isPossible = planned === undefined && workers > 0 && (senders ?? workers) % workers === 0;
  if (isPossible) {
    const message = 'the plan counts segments times workers, and only a serial plan as "before" shows the segments';
    return unknown('needs-before', message, nodes);
  }
  const shows = planned === undefined ? 'parallel workers' : counted(planned, 'worker');
  const total = planned === undefined && senders ? `, ${senders} on all segments` : '';
  return fails('other-parallelism', `${relation} is scanned with ${shows}${total}`, { shows, nodes });
}

function motionAbove(leaf: Leaf): PlanNode | undefined {
  for (let part: Part | undefined = leaf; part; part = part.parent) {
    const motion = part.above.findLast(({ kind }) => kind === 'exchange');
    if (motion) return motion;
  }
  return undefined;
}

/** A Motion of one sender may come from the coordinator, or from the one segment that holds a key. */
function segmentsOf({ plan, facts }: PlanView): number | undefined {
  const nodes = nodesOf(plan.root);
  if (nodes.some((node) => node.kind === 'scan' && node.parallel)) return undefined;
  const most = nodes.reduce((count, node) => Math.max(count, facts(node).senders ?? 0), 0);
  return most > 1 ? most : undefined;
}
