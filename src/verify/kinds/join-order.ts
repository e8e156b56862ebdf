import type { Binding } from '../../binding/types.js';
import type { DemandOf, JoinOrderDemand } from '../../hints/demands.js';
import type { Part } from '../../plan/skeleton.js';
import { listed } from '../../words.js';
import { joinOf, notJoinedAlone, orderShown, partOf } from '../joins.js';
import { allOf, fails, type HintKind, holds, inEveryPlace, type Outcome, type Scene, unknown } from '../outcome.js';
import { meetsWish } from './distribution.js';

type Order = Pick<JoinOrderDemand, 'relations' | 'steps' | 'fixesSides'>;

export const joinOrder: HintKind<JoinOrderDemand> = {
  decides: ['join-order', 'build-side'],
  judge: (demand, scene) =>
    inEveryPlace(scene.view.binder.names(demand.relations, scene.block), (binding) =>
      followsOrder(demand, binding, scene),
    ),
};

/** Every block keeps the order of its FROM clause. */
export const writtenOrder: HintKind<DemandOf<'written-order'>> = {
  decides: ['join-order', 'build-side'],
  judge(_, scene) {
    if (!scene.statement) return unknown('needs-sql', 'the written order is in the statement: pass --sql');
    const blocks = scene.statement.blocks.filter(({ joins, keyword }) => joins.length > 0 && keyword.key === 'select');
    return allOf(
      blocks.map(({ relations, joins }) => {
        const order = { relations: relations.map(({ name }) => name), steps: joins, fixesSides: true };
        return inEveryPlace(scene.view.binder.relations(relations.map((one) => [one])), (binding) =>
          followsOrder(order, binding, scene),
        );
      }),
    );
  },
};

export function followsOrder({ relations, steps, fixesSides }: Order, binding: Binding, scene: Scene): Outcome {
  const shows = orderShown(relations, binding, scene);
  // For each name, the part that starts with it and is the largest built so far.
  const built: (Part | undefined)[] = binding.operands.map((parts) => partOf(parts, binding, scene));
  const outcomes: Outcome[] = [];
  for (const { from, middle, to, wish } of steps) {
    const pairing = joinOf(built[from], built[middle], binding, scene);
    if (!pairing) {
      const { cause, nodes } = notJoinedAlone(
        relations.slice(from, to),
        binding.operands.slice(from, to),
        binding,
        scene,
      );
      return fails('other-order', cause.message, { shows, nodes });
    }
    const { join, swapped } = pairing;
    built[from] = join;
    if (swapped && fixesSides) {
      const message = `the sides are the other way round: ${listed(relations.slice(from, middle))} is the inner (build) side`;
      outcomes.push(fails('sides-swapped', message, { shows, nodes: [join.node] }));
    } else outcomes.push(wish ? withOrder(meetsWish(wish, join, scene), shows) : holds(shows ?? '', [join.node]));
  }
  const outcome = allOf(outcomes.reverse());
  return outcome.status === 'holds' ? { ...outcome, shows } : outcome;
}

function withOrder(outcome: Outcome, order: string | undefined): Outcome {
  if (outcome.status === 'holds') return outcome;
  const cause = { ...outcome.cause, message: `the order holds, but ${outcome.cause.message}` };
  return { ...outcome, cause, shows: outcome.shows ? `${order} with a ${outcome.shows}` : order };
}
