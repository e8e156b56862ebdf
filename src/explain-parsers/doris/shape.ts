import type { Conditions, Facts } from '../../plan/facts.js';
import type { Distribution, PlanNode } from '../../plan/types.js';
import { choppedAt, damagedAt, type Gap, widestLines } from '../damage.js';
import { footerFacts } from '../doris-footer.js';
import { conjunctsOf, mixedConditions } from '../mpp-expressions.js';
import { ANY_DISTRIBUTION, distributionsOver, feederOf, joinTypeIn, keyedJoin, nestedLoop } from '../mpp-joins.js';
import { splitBracketed } from '../mpp-values.js';
import type { PlanText } from '../plan-text.js';
import { type Layout, opensWith, type Printed, readIndented } from '../printed-tree.js';
import type { ParsedPlan, PlanReader } from '../reader.js';
import { assemble, PASS, type Role, type RoleRule, ruleFrom, sourceOr, tableScan, UNKNOWN } from '../roles.js';
import { DORIS_TREE } from './boundaries.js';
import { aggregate, bracketOf, commonOperators, cteRule, nameOf } from './operators.js';

const OPENING = /^\s*(?:--+(?:Physical|hash[AJ]|NestedLoop|filter)|Physical(?:\w+\s*$|CteAnchor))/;
const LAYOUT: Layout = {
  lead: /\s*(?:--+ ?(?=[A-Za-z])|(?=Physical|hash[AJ]|NestedLoopJoin|filter\())/y,
  nameOf,
  step: 2,
};

const NAMED_DISTRIBUTIONS = new Map<string, readonly Distribution[]>([
  ['broadcast', ['broadcast']],
  ['shuffle', ['shuffle']],
  ['bucketShuffle', ['bucket-shuffle']],
  ['shuffleBucket', ['bucket-shuffle']],
  ['colocated', ['colocate']],
]);

function hashJoin(showsExchanges: boolean): RoleRule {
  return ({ head }, inputs) => {
    const [type = '', word] = bracketOf(head).split(' ', 2);
    const unnamed = showsExchanges && !word ? distributionsOver(inputs, 'shuffle') : undefined;
    return keyedJoin('hash', joinTypeIn(type), unnamed ?? named(word ?? '', inputs));
  };
}

/** `shuffle` means only that both inputs are exchanges, and a CTE is read through one even under a broadcast. */
function named(word: string, inputs: readonly PlanNode[]): readonly Distribution[] {
  if (word === 'shuffle' && feederOf(inputs[0])?.kind === 'cte-scan') return ['broadcast', 'shuffle'];
  return NAMED_DISTRIBUTIONS.get(word) ?? ANY_DISTRIBUTION;
}

function scan({ head }: Printed): Role {
  const [relation = ''] = bracketOf(head).split(' lazySlots:', 1);
  const [table, alias] = splitBracketed(relation);
  return alias ? { alias, ...tableScan(table, 'seq') } : tableScan(table, 'seq');
}

function shapeRule(showsExchanges: boolean): RoleRule {
  return ruleFrom(
    {
      ...commonOperators,
      hashJoin: hashJoin(showsExchanges),
      PhysicalUnion: sourceOr({ kind: 'set-operation' }),
      NestedLoopJoin: ({ head }) => nestedLoop(joinTypeIn(bracketOf(head))),
      hashAgg: aggregate,
      filter: { kind: 'filter' },
      PhysicalCteAnchor: PASS,
      PhysicalCteProducer: cteRule('cte'),
      PhysicalCteConsumer: cteRule('cte-scan'),
      PhysicalStorageLayerAggregate: scan,
    },
    (printed) => (printed.operator.endsWith('Scan') ? scan(printed) : UNKNOWN),
  );
}

function read(text: PlanText): ParsedPlan {
  // `ignore_shape_nodes` can hide every exchange, and then a join without one is no sign of colocation.
  const showsExchanges = text.lines.some((line) => line.includes('-PhysicalDistribute'));
  const plan = readIndented(text, LAYOUT);
  return assemble({ ...plan, gap: brokenLine(text) ?? plan.gap }, shapeRule(showsExchanges), ['doris']);
}

/** The brackets after an operator's name hold its table or its distribution. */
const OPEN_BRACKET = /^\s*-+\w+\[[^\]]*$/;
const OPERATOR_LINE = /^\s*--/;

/** Conditions can hold any text, so it takes two that break off at one width to show that lines were cut. */
function brokenLine(text: PlanText): Gap | undefined {
  const { lines, numbers } = text;
  const open = lines.findIndex((line, at) => at < lines.length - 1 && OPEN_BRACKET.test(line));
  if (open >= 0) return damagedAt(numbers[open] ?? 0, 'this line breaks off');
  const [first, ...others] = widestLines(text).filter((at) => OPERATOR_LINE.test(lines[at] ?? ''));
  if (first === undefined || others.length === 0) return undefined;
  const breaksOff = (line = ''): boolean => line.split('(').length > line.split(')').length;
  return [first, ...others].some((at) => breaksOff(lines[at])) ? choppedAt(text, first) : undefined;
}

const RUNTIME_FILTERS = / (?:build|apply) RFs:/;
const CONDITION_LABEL = /\b(?:hash|other|mark)Condition=/;

function facts(node: PlanNode): Facts {
  if (node.kind !== 'join') return footerFacts(node);
  if (node.head.includes(' build RFs:')) return { runtimeFilter: true };
  // The releases that label no condition print no runtime filter either.
  return CONDITION_LABEL.test(node.head) ? { runtimeFilter: false } : {};
}

function conditions(node: PlanNode): Conditions {
  const [text = ''] = node.head.split(RUNTIME_FILTERS, 1);
  if (node.kind !== 'join') {
    const filters = node.kind === 'filter' ? conjunctsOf(text.slice(node.operator.length)) : [];
    return { keys: [], keysFollowInputs: false, filters };
  }
  const [unlabelled = [], keys, ...others] = text
    .slice(text.indexOf(']') + 1)
    .split(CONDITION_LABEL, 4)
    .map(conjunctsOf);
  if (keys) return { keys, keysFollowInputs: false, filters: others.flat() };
  return node.method === 'hash'
    ? mixedConditions(unlabelled)
    : { keys: [], keysFollowInputs: false, filters: unlabelled };
}

export const dorisShapeReader: PlanReader = {
  boundaries: [DORIS_TREE],
  hidesRollups: true,
  recognises: (text) => opensWith(text, OPENING),
  read,
  facts,
  conditions,
};
