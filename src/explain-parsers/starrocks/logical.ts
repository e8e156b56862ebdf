import { present } from '../../collections.js';
import type { Conditions } from '../../plan/facts.js';
import type { JoinMethod, Movement, PlanNode, ScanMethod } from '../../plan/types.js';
import { boundedBy } from '../boundaries.js';
import { conjunctsAfter, partitionsOf } from '../fragments/details.js';
import { conjunctsOf, expressionAt, mixedConditions } from '../mpp-expressions.js';
import { distributionsOver, joinTypeIn, keyedJoin, nestedLoop } from '../mpp-joins.js';
import { unqualified } from '../mpp-values.js';
import { endOf, type Layout, opensWith, type Printed, readIndented } from '../printed-tree.js';
import type { PlanReader } from '../reader.js';
import {
  assemble,
  finishingAggregate,
  PASS,
  type Role,
  type RoleRule,
  ruleFrom,
  SOURCE,
  sourceOr,
  tableScan,
  UNKNOWN,
} from '../roles.js';
import { estimatesOf } from './estimates.js';

/** Words, without the count in `TOP-10` or the comparison in `ASSERT LE 1`. */
const NAME = /ASSERT|[A-Za-z/ _-]*[A-Za-z]/y;
const LAYOUT: Layout = {
  lead: / *- (?=[A-Za-z])/y,
  nameOf: (head) => head.slice(0, endOf(NAME, head)),
  step: 4,
  detailLead: / +/y,
};

/** What the first pair of brackets of this kind holds. */
function within(head: string, open: string, close: string): string {
  const from = head.indexOf(open) + 1;
  const to = head.indexOf(close, from);
  return from > 0 && to > 0 ? head.slice(from, to) : '';
}

function scan(method: ScanMethod): RoleRule {
  return ({ head }) => tableScan(unqualified(within(head, '[', ']')), method);
}

const MOVEMENTS = new Map<string, Movement>([
  ['BROADCAST', 'broadcast'],
  ['SHUFFLE', 'shuffle'],
  ['GATHER', 'gather'],
]);

function cteRule(kind: 'cte' | 'cte-scan'): RoleRule {
  return ({ head }) => ({ kind, cte: `cte#${within(head, '[', ']')}` });
}

/** The oldest releases print no method, and have nested loops only for cross joins. */
function join({ operator }: Printed, inputs: readonly PlanNode[]): Role {
  const type = joinTypeIn(operator);
  if (operator.startsWith('NESTLOOP') || type === 'cross') return nestedLoop(type);
  const method: JoinMethod = operator.startsWith('MERGE') ? 'merge' : 'hash';
  return keyedJoin(method, type, distributionsOver(inputs, 'shuffle-reused'));
}

const fullScan = scan('seq');

const logicalRule = ruleFrom(
  {
    Output: PASS,
    'META-SCAN': scan('meta'),
    StreamScan: scan('binlog'),
    EXCHANGE: ({ head }) => ({ kind: 'exchange', movement: MOVEMENTS.get(within(head, '(', ')')) ?? 'unknown' }),
    AGGREGATE: ({ head }, inputs) =>
      within(head, '(', ')') === 'GLOBAL' ? finishingAggregate(inputs) : { kind: 'aggregate', stage: 'partial' },
    ANALYTIC: { kind: 'window' },
    SORT: { kind: 'sort' },
    TOP: { kind: 'limit' },
    LIMIT: { kind: 'limit' },
    PREDICATE: { kind: 'filter' },
    UNION: { kind: 'set-operation' },
    INTERSECT: { kind: 'set-operation' },
    EXCEPT: { kind: 'set-operation' },
    CTEAnchor: PASS,
    CTENoOp: PASS,
    CTEProduce: cteRule('cte'),
    CTEConsume: cteRule('cte-scan'),
    VALUES: SOURCE,
    EMPTY: SOURCE,
    TableFunctionScan: SOURCE,
    'TABLE FUNCTION': sourceOr(PASS),
    ASSERT: PASS,
    DECODE: PASS,
    REPEAT: PASS,
  },
  (printed, inputs, above) => {
    if (printed.operator.endsWith(' JOIN')) return join(printed, inputs);
    return printed.operator.endsWith('SCAN') ? fullScan(printed, inputs, above) : UNKNOWN;
  },
);

function conditions(node: PlanNode): Conditions {
  const { head, operator } = node;
  const hasCondition = (node.kind === 'join' || node.kind === 'filter') && head.startsWith(' [', operator.length);
  const own = hasCondition ? conjunctsOf(expressionAt(head, operator.length + 2)) : [];
  const hasKeys = node.kind === 'join' && node.method !== 'nested-loop';
  const { keys, filters } = hasKeys ? mixedConditions(own) : { keys: [], filters: own };
  return { keys, keysFollowInputs: false, filters: filters.concat(conjunctsAfter(node, /^predicate: /)) };
}

const OPENING = /^\s*- Output => \[/;

export const starrocksLogicalReader: PlanReader = {
  boundaries: [boundedBy([OPENING], [/^- [A-Z]{3}/])],
  hidesRollups: true,
  recognises: (text) => opensWith(text, OPENING),
  read: (text) => assemble(readIndented(text, LAYOUT), logicalRule, ['starrocks']),
  facts: (node) => present({ ...estimatesOf(node), partitions: partitionsOf(node) }),
  conditions,
};
