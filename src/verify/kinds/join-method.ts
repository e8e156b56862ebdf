import type { DemandOf } from '../../hints/demands.js';
import type { Join } from '../../plan/skeleton.js';
import { JOIN_WORDS } from '../../plan/wording.js';
import { listed } from '../../words.js';
import { onJoin } from '../joins.js';
import { fails, type HintKind, holds, type Lacks, likely, type Outcome, type Scene, unknown } from '../outcome.js';

/** A hint that forbids something on a join holds when the join is not formed at all. */
function metByAbsence(failure: Lacks): Outcome {
  return holds(`no such join: ${failure.shows}`, failure.nodes);
}

export const joinMethod: HintKind<DemandOf<'join-method'>> = {
  decides: ['join-method'],
  judge(demand, scene) {
    const judge = (join: Join): Outcome => {
      const shows = JOIN_WORDS[join.node.method];
      return (join.node.method === demand.method) === demand.negated
        ? otherMethod(demand, join, scene)
        : holds(shows, [join.node]);
    };
    return onJoin(demand.relations, scene, judge, demand.negated ? metByAbsence : undefined);
  },
};

function otherMethod({ relations, method, negated }: DemandOf<'join-method'>, { node }: Join, scene: Scene): Lacks {
  const shown = { shows: JOIN_WORDS[node.method], nodes: [node] };
  const joined = `${listed(relations)} are ${negated ? 'still ' : ''}joined by a ${shown.shows}`;
  if (node.method === 'nested-loop' && !hasEquality(node, scene)) {
    return likely(
      fails('no-equality', `${joined}: this join has no equality to ${method === 'merge' ? 'merge' : 'hash'}`, shown),
    );
  }
  if (node.type === 'full' && method === 'nested-loop' && !negated) {
    return fails('unsupported-join', `${joined}: a full join cannot be a nested loop`, shown);
  }
  return fails('other-method', joined, shown);
}

/** A nested loop can hand its equality to an index scan on its inner side. */
function hasEquality(join: Join['node'], { view }: Scene): boolean {
  const inner = view.skeleton.joins.find(({ node }) => node === join)?.inputs[1];
  const nodes = inner?.kind === 'leaf' ? [join, ...inner.scans.slice(0, 1)] : [join];
  const filters = nodes.flatMap((node) => view.conditions(node).filters);
  return inner?.kind !== 'leaf' || filters.some((filter) => / = [\w"]+\./.test(filter));
}

export const memoize: HintKind<DemandOf<'memoize'>> = {
  decides: ['memoize'],
  judge({ relations, negated }, scene) {
    const judge = ({ node, inputs }: Join): Outcome => {
      const cache = inputs[1].above.find(({ kind }) => kind === 'memoize');
      const shown = { shows: cache ? 'memoized' : 'not memoized', nodes: cache ? [cache, node] : [node] };
      if ((cache === undefined) === negated) return holds(shown.shows, shown.nodes);
      if (negated) return fails('memoize-differs', `the join of ${listed(relations)} still has a Memoize`, shown);
      const reason =
        node.method === 'nested-loop'
          ? 'the hint only permits one, and the planner saw no gain'
          : `only a nested loop can have one, and this is a ${JOIN_WORDS[node.method]}`;
      return fails('memoize-differs', `the join of ${listed(relations)} has no Memoize: ${reason}`, shown);
    };
    return onJoin(relations, scene, judge, negated ? metByAbsence : undefined);
  },
};

export const runtimeFilter: HintKind<DemandOf<'runtime-filter'>> = {
  decides: ['runtime-filter'],
  judge: ({ relations }, scene) =>
    onJoin(relations, scene, ({ node }) => {
      const shown = { shows: 'no runtime filter', nodes: [node] };
      if (node.method !== 'hash') {
        const remedy = {
          how: 'add',
          demand: { kind: 'join-method', method: 'hash', negated: false, relations },
        } as const;
        return fails(
          'no-runtime-filter',
          `only a hash join builds a runtime filter, and this is a ${JOIN_WORDS[node.method]}`,
          { ...shown, remedy },
        );
      }
      const built = scene.view.facts(node).runtimeFilter;
      if (built === undefined)
        return unknown('not-in-this-form', 'this form of EXPLAIN does not print runtime filters', [node]);
      return built
        ? holds('a runtime filter', [node])
        : fails('no-runtime-filter', `the join of ${listed(relations)} builds no runtime filter`, shown);
    }),
};
