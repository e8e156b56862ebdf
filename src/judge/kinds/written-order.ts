import type { DemandOf } from '../../hints/demands.js';
import type { Block } from '../../sql/types.js';
import { allOf, type HintKind, inEveryPlace, type JudgeContext, type Outcome, unknown } from '../outcome.js';
import { followsOrder } from './join-order.js';

/** Every block keeps the order of its FROM clause. */
export const writtenOrder: HintKind<DemandOf<'written-order'>> = {
  decides: ['join-order', 'build-side'],
  judge(_, context) {
    if (!context.statement) return unknown('needs-sql', 'the written order is in the statement: pass --sql');
    const blocks = context.statement.blocks.filter(
      ({ joins, keyword }) => joins.length > 0 && keyword.key === 'select',
    );
    return allOf(blocks.map((block) => keepsOrder(block, context)));
  },
};

function keepsOrder({ relations, joins }: Block, context: JudgeContext): Outcome {
  const order = { relations: relations.map(({ name }) => name), steps: joins, fixesSides: true };
  const places = context.view.binder.relations(relations.map((relation) => [relation]));
  return inEveryPlace(places, (binding) => followsOrder(order, binding, context));
}
