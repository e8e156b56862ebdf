import type { Movement } from '../../plan/types.js';
import { endOf, type Printed } from '../printed-tree.js';
import { finishingAggregate, PASS, type Role, type RoleRule, type RoleTable, SOURCE } from '../roles.js';

const NAME = /\w*/y;
const UP_TO_BRACKET = /\w* ?\[/y;

export function nameOf(head: string): string {
  return head.slice(0, endOf(NAME, head));
}

/** What the square brackets after an operator's name hold. */
export function bracketOf(head: string): string {
  const open = endOf(UP_TO_BRACKET, head);
  const close = open < 0 ? -1 : head.indexOf(']', open);
  return close < 0 ? '' : head.slice(open, close);
}

const SPEC = /DistributionSpec(?<name>[A-Z]\w*)/;
const MOVEMENTS: Readonly<Record<string, Movement>> = {
  Replicated: 'broadcast',
  Hash: 'shuffle',
  Gather: 'gather',
  StorageGather: 'gather',
};

function distribute({ head }: Printed): Role {
  return { kind: 'exchange', movement: MOVEMENTS[SPEC.exec(head)?.groups?.name ?? ''] ?? 'unknown' };
}

const PHASES = ['LOCAL', 'GLOBAL', 'DISTINCT_LOCAL', 'DISTINCT_GLOBAL'];
const PHASE = /(?:\[|aggPhase=)(?<name>(?:DISTINCT_)?(?:LOCAL|GLOBAL))\b/;
const AGGREGATES = ['hashAgg', 'PhysicalHashAggregate'];
const BETWEEN_PHASES = ['PhysicalDistribute', 'PhysicalProject'];

function phaseOf(printed: Printed | undefined): number {
  if (!printed || !AGGREGATES.includes(printed.operator)) return -1;
  return PHASES.indexOf(PHASE.exec(printed.head)?.groups?.name ?? '');
}

/** An aggregate in one stage is LOCAL or GLOBAL, by version, so only a later phase above makes one partial. */
export const aggregate: RoleRule = (printed, inputs, above) => {
  const reader = above.findLast(({ operator }) => !BETWEEN_PHASES.includes(operator));
  return phaseOf(reader) > phaseOf(printed) ? { kind: 'aggregate', stage: 'partial' } : finishingAggregate(inputs);
};

const CTE_ID = /CTEId#(?<id>\d+)/;

export function cteRule(kind: 'cte' | 'cte-scan'): RoleRule {
  return ({ head }) => ({ kind, cte: CTE_ID.exec(head)?.groups?.id ?? '' });
}

/** The operators that shape plans and physical plans name alike. */
export const commonOperators: RoleTable = {
  PhysicalDistribute: distribute,
  PhysicalIntersect: { kind: 'set-operation' },
  PhysicalExcept: { kind: 'set-operation' },
  PhysicalWindow: { kind: 'window' },
  PhysicalQuickSort: { kind: 'sort' },
  // It thins out the rows for a window and stands for no LIMIT in the query.
  PhysicalPartitionTopN: { kind: 'sort' },
  PhysicalTopN: { kind: 'limit' },
  PhysicalDeferMaterializeTopN: { kind: 'limit' },
  PhysicalLimit: { kind: 'limit' },
  PhysicalOneRowRelation: SOURCE,
  PhysicalEmptyRelation: SOURCE,
  PhysicalTVFRelation: SOURCE,
  PhysicalLazyMaterializeTVFScan: SOURCE,
  PhysicalGenerate: PASS,
  PhysicalProject: PASS,
  PhysicalRepeat: PASS,
  PhysicalAssertNumRows: PASS,
  PhysicalLazyMaterialize: PASS,
  PhysicalSqlCache: PASS,
  PhysicalResultSink: PASS,
  PhysicalDeferMaterializeResultSink: PASS,
  PhysicalFileSink: PASS,
  PhysicalBlackholeSink: PASS,
  PhysicalOlapTableSink: { kind: 'modify' },
  PhysicalHiveTableSink: { kind: 'modify' },
  PhysicalIcebergTableSink: { kind: 'modify' },
  PhysicalJdbcTableSink: { kind: 'modify' },
};
