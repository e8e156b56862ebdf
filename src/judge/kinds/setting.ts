import type { Assignment, DemandOf } from '../../hints/demands.js';
import { isOn } from '../../hints/settings.js';
import { nodesOf } from '../../plan/walk.js';
import { allOf, fails, type HintKind, holds, type JudgeContext, type Outcome, unknown } from '../outcome.js';
import { writtenOrder } from './written-order.js';

export const setting: HintKind<DemandOf<'setting'>> = {
  decides: [
    'optimizer',
    'scan',
    'join-order',
    'build-side',
    'join-method',
    'runtime-filter',
    'movement',
    'memoize',
    'parallel',
    'aggregation',
  ],
  disables: true,
  judge: ({ assignments }, context) => allOf(assignments.map((assignment) => leavesMark(assignment, context))),
};

function leavesMark({ name, value }: Assignment, context: JudgeContext): Outcome {
  const { view, dialect, statement } = context;
  if (name === dialect.orderSwitch && isOn(value)) return writtenOrder.judge({ kind: 'written-order' }, context);
  const mark = dialect.settingMarks.find((one) => one.name === name && one.when(value));
  if (!mark) return unknown('not-in-plans', `no plan shows whether ${name} was set`);
  if (mark.appliesTo?.(view) === false) {
    return unknown('not-in-this-form', `this plan has nothing by which ${name} would show`);
  }
  const nodes = nodesOf(view.plan.root).filter((node) => mark.offends(node, view));
  const doubt = nodes.length === 0 ? mark.doubt?.(view, statement) : undefined;
  if (doubt) return unknown('not-in-this-form', doubt);
  if (nodes.length === 0) return holds(mark.rulesOut.replace(/^an? /, 'no '), []);
  const allowed = mark.allowance && (statement ? mark.allowance(statement) : Number.POSITIVE_INFINITY);
  if (nodes.length <= (allowed ?? 0)) {
    return unknown(
      'ambiguous-binding',
      `the plan has ${mark.rulesOut}, which a join hint or a subquery may force whatever ${name} says`,
      nodes,
    );
  }
  return fails('setting-not-reflected', `the plan still has ${mark.rulesOut}`, { shows: mark.rulesOut, nodes });
}
