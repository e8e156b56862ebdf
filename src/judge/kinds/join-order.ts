import type { Binding } from '../../binding/types.js';
import { unique } from '../../collections.js';
import type { JoinOrderDemand } from '../../hints/demands.js';
import { isInFurtherBranch } from '../../plan/partitions.js';
import type { Join, Part } from '../../plan/skeleton.js';
import { listed } from '../../words.js';
import { canJoin } from '../joinable.js';
import { joinOf, notJoinedAlone, orderShown, partOf } from '../joins.js';
import { allOf, fails, type HintKind, holds, inEveryPlace, type JudgeContext, type Outcome } from '../outcome.js';
import { meetsWish } from './distribution.js';

const MOST_STEPS_CHECKED = 30;

type Order = Pick<JoinOrderDemand, 'relations' | 'steps' | 'fixesSides'>;

export const joinOrder: HintKind<JoinOrderDemand> = {
  decides: ['join-order', 'build-side'],
  judge: (demand, context) =>
    inEveryPlace(context.view.binder.names(demand.relations, context.block), (binding) =>
      followsOrder(demand, binding, context),
    ),
};

export function followsOrder(
  { relations, steps, fixesSides }: Order,
  binding: Binding,
  context: JudgeContext,
): Outcome {
  const order = orderShown(relations, binding, context);
  // For each name, the part that starts with it and is the largest built so far.
  const built: (Part | undefined)[] = binding.operands.map((parts) => partOf(parts, binding, context));
  const outcomes: Outcome[] = [];
  for (const { from, middle, to, wish } of steps) {
    const pairing = joinOf(built[from], built[middle], binding, context);
    if (!pairing) {
      const { cause, nodes } = notJoinedAlone(
        relations.slice(from, to),
        binding.operands.slice(from, to),
        binding,
        context,
      );
      const impossible = impossibleStep({ relations, steps }, binding, context);
      const failure = fails('other-order', cause.message, {
        shows: order,
        nodes,
        isHopeless: impossible !== undefined,
      });
      const next = `the planner may be unable to join ${impossible}: no condition links them, or an outer or semi join forbids it`;
      return impossible ? { ...failure, cause: { ...failure.cause, next: `choose another order; ${next}` } } : failure;
    }
    const { join, swapped } = pairing;
    built[from] = join;
    if (swapped && fixesSides) outcomes.push(sidesSwapped(relations.slice(from, middle), join, order));
    else outcomes.push(wish ? withOrder(meetsWish(wish, join, context), order) : holds('', [join.node]));
  }
  const outcome = allOf(outcomes.toReversed());
  if (outcome.status !== 'holds') return outcome;
  const methods = unique(outcomes.flatMap(({ shows }) => (shows ? `a ${shows}` : [])));
  const shows = methods.length > 0 ? `${order} with ${listed(methods)}` : order;
  return { ...outcome, shows, alone: `joined as ${shows}` };
}

/** The names of the first join that the planner cannot make, where the plan's conditions show one. */
function impossibleStep(
  { relations, steps }: Omit<Order, 'fixesSides'>,
  { operands }: Binding,
  { view }: JudgeContext,
): string | undefined {
  if (!view.binder.printsAliases || steps.length > MOST_STEPS_CHECKED) return undefined;
  // The first branch of a partition-wise join answers for all.
  if (operands.flat().some(isInFurtherBranch)) return undefined;
  const step = steps.find(
    ({ from, middle, to }) => !canJoin(operands.slice(from, middle).flat(), operands.slice(middle, to).flat(), view),
  );
  return (
    step && `${listed(relations.slice(step.from, step.middle))} with ${listed(relations.slice(step.middle, step.to))}`
  );
}

function sidesSwapped(outer: readonly string[], { node }: Join, order: string | undefined): Outcome {
  const verb = outer.length > 1 ? 'are' : 'is';
  const message = `the sides are the other way round: ${listed(outer)} ${verb} the inner (build) side`;
  return fails('sides-swapped', message, { shows: order, nodes: [node] });
}

function withOrder(outcome: Outcome, order: string | undefined): Outcome {
  if (outcome.status === 'holds') return outcome;
  const cause = { ...outcome.cause, message: `the order holds, but ${outcome.cause.message}` };
  return { ...outcome, cause, shows: outcome.shows ? `${order} with a ${outcome.shows}` : order };
}
