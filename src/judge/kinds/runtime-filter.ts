import type { Demand, DemandOf } from '../../hints/demands.js';
import type { Join } from '../../plan/skeleton.js';
import { JOIN_WORDS } from '../../plan/wording.js';
import { listed } from '../../words.js';
import { onJoin } from '../joins.js';
import { fails, type HintKind, holds, type JudgeContext, type Outcome, unknown } from '../outcome.js';

export const runtimeFilter: HintKind<DemandOf<'runtime-filter'>> = {
  decides: ['runtime-filter'],
  judge: ({ relations }, context) => onJoin(relations, context, (join) => buildsFilter(relations, join, context)),
};

function buildsFilter(relations: readonly string[], { node }: Join, { view }: JudgeContext): Outcome {
  const shown = { shows: 'no runtime filter', nodes: [node] };
  if (node.type === 'cross' && node.details.some((detail) => detail.startsWith('Runtime Filter'))) {
    return unknown(
      'not-in-plans',
      'this cross join has a runtime filter, but the hint is documented for hash joins only',
      [node],
    );
  }
  if (node.method !== 'hash') {
    const demand: Demand = { kind: 'join-method', method: 'hash', negated: false, relations };
    const message = `only a hash join builds a runtime filter, and this is a ${JOIN_WORDS[node.method]}`;
    return fails('no-runtime-filter', message, { ...shown, remedy: { how: 'add', demand } });
  }
  const built = view.facts(node).runtimeFilter;
  if (built === undefined) {
    return unknown('not-in-this-form', 'this form of EXPLAIN does not print runtime filters', [node]);
  }
  if (built) return holds('a runtime filter', [node]);
  return fails('no-runtime-filter', `the join of ${listed(relations)} builds no runtime filter`, shown);
}
