import type { Assumption, Binding } from '../../binding/types.js';
import { sole } from '../../collections.js';
import type { WrittenJoinDemand } from '../../hints/demands.js';
import { contains, leavesUnder, type Part } from '../../plan/skeleton.js';
import { sidesOf } from '../../sql/structure.js';
import type { Relation } from '../../sql/types.js';
import { listed } from '../../words.js';
import { joinOf, notJoinedAlone, type Pairing, partOf } from '../joins.js';
import { fails, type HintKind, holds, inEveryPlace, type JudgeContext, type Outcome, unknown } from '../outcome.js';
import { distributionShown, meetsWish } from './distribution.js';

const BASELINE = /^Using baseline plan/;
const STORED_JOINS: Assumption = {
  cause: {
    code: 'overridden',
    message: "a stored baseline supplied this plan's join hints",
    next: 'explain the statement again with enable_spm_rewrite = false',
  },
};

export const writtenJoin: HintKind<WrittenJoinDemand> = {
  decides: ['movement', 'build-side'],
  judge(demand, context) {
    const outcome = onWrittenJoin(demand, context);
    const isStored = context.view.plan.notes.some(({ text }) => BASELINE.test(text));
    return isStored && outcome.status === 'holds' ? { ...outcome, assumption: STORED_JOINS } : outcome;
  },
};

function onWrittenJoin(demand: WrittenJoinDemand, context: JudgeContext): Outcome {
  if (!demand.join) return demand.right ? onJoinWith(demand.right, demand, context) : onUnknownJoin(demand, context);
  const sides = sidesOf(demand.join);
  const names = sides.map(nameOf);
  return inEveryPlace(context.view.binder.relations(sides), (binding) => {
    const [left, right] = binding.operands.map((parts) => partOf(parts, binding, context));
    const pairing =
      joinOf(left, right, binding, context) ?? (demand.pinsSides ? undefined : joinBeside(right, binding, context));
    if (pairing) return onPairing(demand, pairing, names[1] ?? '', context);
    if (demand.wish?.salted) {
      return unknown('not-in-this-form', 'the skew rewrite has reshaped the join, so it cannot be found in the plan');
    }
    return { ...notJoinedAlone(names, binding.operands, binding, context), shows: 'no such join' };
  });
}

function nameOf(relations: readonly Relation[]): string {
  const names = relations.map(({ name }) => name || 'a subquery');
  return names.length > 1 ? `(${listed(names)})` : (names[0] ?? '');
}

/** The join that `right` goes into, where the other input holds some of the written left side. */
function joinBeside(right: Part | undefined, binding: Binding, { view }: JudgeContext): Pairing | undefined {
  for (let part = right; part?.parent?.kind === 'join'; part = part.parent) {
    const { inputs } = part.parent;
    const other = inputs[part === inputs[0] ? 1 : 0];
    if (binding.operands[0]?.some((member) => contains(other, member))) {
      return { join: part.parent, swapped: part === inputs[0] };
    }
    if (!leavesUnder(view.skeleton, other).every((leaf) => binding.isBystander(leaf))) break;
  }
  return undefined;
}

function onPairing(
  { wish, pinsSides }: WrittenJoinDemand,
  { join, swapped }: Pairing,
  right: string,
  context: JudgeContext,
): Outcome {
  const side = `${right} on the probe side`;
  const shown = { shows: wish ? `${distributionShown(join)} with ${side}` : side, nodes: [join.node] };
  if (swapped && wish?.accepts.includes('broadcast')) {
    return fails('probe-side', `${right} is the probe side, and only the build side can be broadcast`, shown);
  }
  if (swapped && pinsSides) {
    return fails('sides-swapped', `the sides are the other way round: ${right} is the probe side`, shown);
  }
  return wish ? meetsWish(wish, join, context) : holds(`${right} on the build side`, [join.node]);
}

function onJoinWith(right: readonly string[], demand: WrittenJoinDemand, context: JudgeContext): Outcome {
  return inEveryPlace(context.view.binder.names(right, context.block), (binding) => {
    const part = partOf(binding.operands.flat(), binding, context);
    if (!part) return notJoinedAlone(right, binding.operands, binding, context);
    if (part.parent?.kind !== 'join') return fails('join-not-formed', `${listed(right)} is no input of a join`);
    return onPairing(demand, { join: part.parent, swapped: part === part.parent.inputs[0] }, listed(right), context);
  });
}

/** Without the statement, a plan can still show that no join is as wished, or that the sides do not matter. */
function onUnknownJoin({ wish, pinsSides }: WrittenJoinDemand, context: JudgeContext): Outcome {
  const outcomes = wish ? context.view.skeleton.joins.map((join) => meetsWish(wish, join, context)) : [];
  const only = sole(outcomes);
  if (only && (only.status === 'fails' || (!pinsSides && !wish?.accepts.includes('broadcast')))) return only;
  if (wish && outcomes.every(({ status }) => status === 'fails')) {
    return fails('other-movement', `no join in the plan is a ${wish.word} join`);
  }
  return unknown('needs-sql', 'the hint belongs to one join: write it into the SQL, or give it as JOIN [word] table');
}
