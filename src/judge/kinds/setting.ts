import type { Assignment, DemandOf } from '../../hints/demands.js';
import { isOn, type SettingMark } from '../../hints/settings.js';
import type { PlanNode } from '../../plan/types.js';
import { nodesOf } from '../../plan/walk.js';
import { allOf, fails, type HintKind, holdsByAbsence, type JudgeContext, type Outcome, unknown } from '../outcome.js';
import { joinMethod } from './join-method.js';
import { listedSetting } from './listed-setting.js';
import { scan } from './scan.js';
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
  judge: ({ assignments }, context) => allOf(assignments.map((assignment) => isInEffect(assignment, context))),
};

/** A mark in the plan comes first. A profile's list of variables decides what that leaves open. */
function isInEffect(assignment: Assignment, context: JudgeContext): Outcome {
  const marked = leavesMark(assignment, context);
  return marked.status === 'unknown' ? (listedSetting(assignment, context) ?? marked) : marked;
}

function leavesMark({ name, value }: Assignment, context: JudgeContext): Outcome {
  const { view, dialect, statement } = context;
  if (name === dialect.orderSwitch && isOn(value)) return writtenOrder.judge({ kind: 'written-order' }, context);
  const mark = dialect.settingMarks.find((one) => one.name === name && one.when(value));
  if (!mark) return unknown('not-in-plans', `no plan shows whether ${name} was set`);
  if (mark.appliesTo?.(view) === false) {
    return unknown('not-in-this-form', `this plan has nothing by which ${name} would show`);
  }
  const offenders = nodesOf(view.plan.root).filter((node) => mark.offends(node, view));
  const hinted = new Set(offenders.length > 0 ? askedFor(mark, context) : []);
  const nodes = offenders.filter((node) => !hinted.has(node));
  const doubt = nodes.length === 0 ? mark.doubt?.(view, statement) : undefined;
  if (doubt) return unknown('not-in-this-form', doubt);
  if (nodes.length === 0) {
    return holdsByAbsence(
      mark.rulesOut.replace(/^an? /, 'no ') + (offenders.length > 0 ? ' that no hint asks for' : ''),
    );
  }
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

/** A hint for a method switches it on for its own scan or join, whatever the setting says. */
function askedFor({ methods = [] }: SettingMark, context: JudgeContext): PlanNode[] {
  return context.demands.flatMap((demand) => {
    if ((demand.kind !== 'scan' && demand.kind !== 'join-method') || demand.negated) return [];
    if (!methods.includes(demand.method)) return [];
    const outcome = demand.kind === 'scan' ? scan.judge(demand, context) : joinMethod.judge(demand, context);
    return outcome.status === 'holds' ? outcome.nodes : [];
  });
}
