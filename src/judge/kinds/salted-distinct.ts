import type { DemandOf } from '../../hints/demands.js';
import type { PlanNode } from '../../plan/types.js';
import { inputsOf, nodesOf } from '../../plan/walk.js';
import { isAggregate } from '../../sql/read-expressions.js';
import type { Statement } from '../../sql/types.js';
import { counted } from '../../words.js';
import { fails, type HintKind, holds, unknown } from '../outcome.js';

/** Two aggregations, each with a local and a global stage: by the key and a bucket, then by the key. */
const SALTED_STAGES = 4;

export const saltedDistinct: HintKind<DemandOf<'salted-distinct'>> = {
  decides: ['aggregation'],
  judge(_, { view, statement }) {
    const aggregates = nodesOf(view.plan.root).filter(({ kind }) => kind === 'aggregate');
    const [top] = aggregates;
    const isOnlyAggregation = statement?.blocks.filter(({ grouped }) => grouped).length === 1;
    if (!statement || !top || !isOnlyAggregation || stagesFrom(top).length !== aggregates.length) {
      return unknown('ambiguous-binding', 'the plan does not show which of its aggregates is the hinted one');
    }
    const shows = `an aggregation in ${counted(aggregates.length, 'stage')}`;
    if (aggregates.length < SALTED_STAGES - 1) {
      return fails('rewrite-not-applied', `the plan has ${shows}, too few for the skew rewrite`, {
        shows,
        nodes: aggregates,
      });
    }
    const isSalted = aggregates.length === SALTED_STAGES && isAlwaysRewritten(statement);
    return isSalted
      ? holds(shows, aggregates)
      : unknown('not-in-this-form', `${shows} may or may not be salted`, aggregates);
  },
};

/** Any DISTINCT can take four stages. The rewrite is sure to be their cause only for a lone one under GROUP BY. */
function isAlwaysRewritten({ tokens }: Statement): boolean {
  const calls = tokens.filter(({ key }, at) => isAggregate(key) && tokens[at + 1]?.key === '(');
  return calls.length === 1 && tokens.some(({ key }) => key === 'group');
}

/** The aggregates that feed each other from `top` down, with nothing but exchanges and projections between. */
function stagesFrom(top: PlanNode): PlanNode[] {
  const stages: PlanNode[] = [];
  for (let node: PlanNode | undefined = top; node; [node] = inputsOf(node)) {
    if (node.kind === 'aggregate') stages.push(node);
    else if (node.kind !== 'exchange' && node.kind !== 'pass') break;
  }
  return stages;
}
