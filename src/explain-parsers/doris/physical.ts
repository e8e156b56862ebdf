import { present } from '../../collections.js';
import type { Conditions, Facts } from '../../plan/facts.js';
import type { PlanNode } from '../../plan/types.js';
import { footerFacts } from '../doris-footer.js';
import { conjunctsOf, expressionAt } from '../mpp-expressions.js';
import { distributionsOver, joinTypeIn, keyedJoin, nestedLoop } from '../mpp-joins.js';
import { numberIn, splitBracketed, unqualified } from '../mpp-values.js';
import type { PlanText } from '../plan-text.js';
import { sliceOf } from '../plan-text.js';
import {
  type Layout,
  noOperators,
  notesOf,
  opensWith,
  type Printed,
  type PrintedPlan,
  readIndented,
} from '../printed-tree.js';
import type { PlanReader } from '../reader.js';
import { assemble, PASS, type Role, ruleFrom, SOURCE, tableScan, UNKNOWN } from '../roles.js';
import { DORIS_STAGES, DORIS_TREE } from './boundaries.js';
import { aggregate, bracketOf, commonOperators, cteRule, nameOf } from './operators.js';

const OPENING = /^\s*(?:={5,} [A-Z]+ PLAN|[+|]--Physical|Physical\w+\[\d+\]\S* \(|(?:Logical|Unbound)[A-Z]|Group\[)/;
const BANNER = /^\s*={5}/;
const OPTIMIZED_BANNER = /^\s*={5,} OPTIMIZED PLAN/;
const EARLIER_STAGE = /^\s*(?:={5,} [A-Z]+ PLAN|(?:Logical|Unbound)[A-Z]|Group\[)/;
const LAYOUT: Layout = { lead: /[ |]*[|+]--(?=[A-Z])| *(?=Physical)/y, nameOf, step: 3, openBranch: /\|/ };

/** Where the text shows several stages of planning, the optimized one is the plan and the others are notes. */
function readOptimizedStage(text: PlanText): PrintedPlan {
  if (!opensWith(text, EARLIER_STAGE)) return readIndented(text, LAYOUT);
  const from = text.lines.findIndex((line) => OPTIMIZED_BANNER.test(line)) + 1;
  if (from === 0)
    throw noOperators(text, 'it shows a stage before optimization. Run EXPLAIN SHAPE PLAN or plain EXPLAIN');
  const next = text.lines.findIndex((line, index) => index >= from && BANNER.test(line));
  const to = next < 0 ? text.lines.length : next;
  const plan = readIndented(sliceOf(text, from, to), LAYOUT);
  return { ...plan, notes: notesOf(sliceOf(text, 0, from)).concat(plan.notes, notesOf(sliceOf(text, to))) };
}

const TABLE = / (?:qualified|table)=(?<name>[^ ,]+)/;
const WRAPPED_SCAN = /(?: relation=|\[)(?=Physical\w*Scan)/;
const AFTER_NAME = / (?:partitions|operativeSlots)\(/;
const PLAN_ID = /^\d+$/;

/** By version and kind of table, the name is an attribute or stands where other operators have their id. */
function scan({ head }: Printed): Role {
  const own = head.split(WRAPPED_SCAN, 2).at(-1) ?? head;
  const [relation = ''] = bracketOf(own).split(AFTER_NAME, 1);
  const [table, index] = splitBracketed(TABLE.exec(own)?.groups?.name ?? (PLAN_ID.test(relation) ? '' : relation));
  return tableScan(unqualified(table), 'seq', index);
}

/** Without inputs a UNION makes rows of its constants, so one that has none was cut off. */
function union({ head }: Printed, inputs: readonly PlanNode[]): Role {
  return inputs.length === 0 && !head.includes('constantExprsList=[]') ? SOURCE : { kind: 'set-operation' };
}

const physicalRule = ruleFrom(
  {
    ...commonOperators,
    PhysicalHashJoin: ({ head }, inputs) => keyedJoin('hash', joinTypeIn(head), distributionsOver(inputs, 'shuffle')),
    PhysicalNestedLoopJoin: ({ head }) => nestedLoop(joinTypeIn(head)),
    PhysicalUnion: union,
    PhysicalHashAggregate: aggregate,
    PhysicalFilter: { kind: 'filter' },
    PhysicalCTEAnchor: PASS,
    PhysicalCTEProducer: cteRule('cte'),
    PhysicalCTEConsumer: cteRule('cte-scan'),
    PhysicalStorageLayerAggregate: scan,
  },
  (printed) => (printed.operator.endsWith('Scan') ? scan(printed) : UNKNOWN),
);

const ROWS = / stats=(?<rows>\d[\d,.E]*)/;
const PARTITIONS = / partitions\((?<read>\d+)\/(?<total>\d+)\)/;
const BUILDS_FILTER = / (?:RFs|runtimeFilters|RFV2)=\[ ?[^\] ]/;

function facts(node: PlanNode): Facts {
  const { read, total } = PARTITIONS.exec(node.head)?.groups ?? {};
  return present({
    estimatedRows: numberIn(ROWS.exec(node.head)?.groups?.rows),
    partitions: read ? { read: Number(read), total: Number(total) } : undefined,
    runtimeFilter: node.kind === 'join' ? BUILDS_FILTER.test(node.head) : undefined,
    ...footerFacts(node),
  });
}

const KEYS = / hash(?:Join)?Condition=/;
const FILTERS = [/ predicates=/, / other(?:Join)?Condition=/, / mark(?:Join)?Condition=/];

function conjunctsAt({ head }: PlanNode, label: RegExp): string[] {
  const match = label.exec(head);
  return match ? conjunctsOf(expressionAt(head, match.index + match[0].length)) : [];
}

function conditions(node: PlanNode): Conditions {
  const filters = FILTERS.flatMap((label) => conjunctsAt(node, label));
  return { keys: conjunctsAt(node, KEYS), keysFollowInputs: false, filters };
}

export const dorisPhysicalReader: PlanReader = {
  boundaries: [DORIS_TREE, DORIS_STAGES],
  recognises: (text) => opensWith(text, OPENING),
  read: (text) => assemble(readOptimizedStage(text), physicalRule, ['doris']),
  facts,
  conditions,
};
