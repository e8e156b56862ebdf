import type { DemandOf } from '../../hints/demands.js';
import type { Join } from '../../plan/skeleton.js';
import { JOIN_WORDS } from '../../plan/wording.js';
import { listed } from '../../words.js';
import { metByAbsence, onJoin } from '../joins.js';
import { fails, type HintKind, holds, type Outcome } from '../outcome.js';

export const memoize: HintKind<DemandOf<'memoize'>> = {
  decides: ['memoize'],
  judge({ relations, negated }, context) {
    const judge = ({ node, inputs }: Join): Outcome => {
      const cache = inputs[1].above.find(({ kind }) => kind === 'memoize');
      const shown = { shows: cache ? 'memoized' : 'not memoized', nodes: cache ? [cache, node] : [node] };
      if ((cache === undefined) === negated) return holds(shown.shows, shown.nodes);
      if (negated) return fails('memoize-differs', `the join of ${listed(relations)} still has a Memoize`, shown);
      const reason =
        node.method === 'nested-loop'
          ? 'the hint only permits one, and the planner saw no gain'
          : `only a nested loop can have one, and this is a ${JOIN_WORDS[node.method]}`;
      return fails('memoize-differs', `the join of ${listed(relations)} has no Memoize: ${reason}`, {
        ...shown,
        isHopeless: true,
      });
    };
    return onJoin(
      relations,
      context,
      judge,
      negated ? metByAbsence(relations) : (failure) => ({ ...failure, isHopeless: true }),
    );
  },
};
