import type { DemandOf } from '../../hints/demands.js';
import type { Block } from '../../sql/types.js';
import { allOf, type HintKind, inEveryPlace, type Outcome, type Scene, unknown } from '../outcome.js';
import { followsOrder } from './join-order.js';

/** Every block keeps the order of its FROM clause. */
export const writtenOrder: HintKind<DemandOf<'written-order'>> = {
  decides: ['join-order', 'build-side'],
  judge(_, scene) {
    if (!scene.statement) return unknown('needs-sql', 'the written order is in the statement: pass --sql');
    const blocks = scene.statement.blocks.filter(({ joins, keyword }) => joins.length > 0 && keyword.key === 'select');
    return allOf(blocks.map((block) => keepsOrder(block, scene)));
  },
};

function keepsOrder({ relations, joins }: Block, scene: Scene): Outcome {
  const order = { relations: relations.map(({ name }) => name), steps: joins, fixesSides: true };
  const places = scene.view.binder.relations(relations.map((relation) => [relation]));
  return inEveryPlace(places, (binding) => followsOrder(order, binding, scene));
}
