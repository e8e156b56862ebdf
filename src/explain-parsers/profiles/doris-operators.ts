// What each operator of a Doris profile decides and measures.
import { present, sum } from '../../collections.js';
import type { Facts } from '../../plan/facts.js';
import type { Movement, PlanNode } from '../../plan/types.js';
import { detailAfter, detailMatch } from '../detail-lines.js';
import { briefFacts } from '../fragments/details.js';
import { commonOperators } from '../fragments/operators.js';
import { detailedSourceOr, joinOnKeys, loopJoin, scanOrUnknown } from '../fragments/rules.js';
import { distributionsOver, joinTypeIn, keyedJoin } from '../mpp-joins.js';
import { millisecondsIn } from '../mpp-values.js';
import type { Printed } from '../printed-tree.js';
import { finishingAggregate, PASS, type RoleRule, ruleFrom, SOURCE } from '../roles.js';
import { bytesIn, countIn } from './counters.js';
import { type CounterGroup, counterOf, groupsOf, type ProfileLayout } from './pipelines.js';

export const DORIS_LAYOUT: ProfileLayout = {
  operator: /^(?<name>[A-Z][A-Z_]+)_OPERATOR ?\(/,
  id: /\(id=(?<id>-?\d+)/,
  // PlanInfo repeats EXPLAIN's lines, which start in lower case or are all capitals.
  kept: /^(?:[a-z]|[A-Z]{4}|(?:ExecTime|RowsProduced|InputRows|MemoryUsagePeak|PeakMemoryUsage|SpillWrite\w+|Spilled):)/,
  end: /^(?:DetailProfile|Execution Profile|Appendix)\b/,
};

/** The same for an operator's sink and source, and for the variant that can spill. */
export function operatorName(name: string): string {
  return name.replace(/^(?:PARTITIONED|SPILL)_/, '').replace(/(?<=JOIN)_(?:SINK|PROBE)$|_SOURCE$/, '');
}

/** Only the build side of a broadcast join is passed to one task. */
const SHARED_BUILD = /^(?:BroadcastJoin: |LOCAL_EXCHANGE_OPERATOR ?\((?:PASS_TO_ONE|BROADCAST)\))/;

/** `BROADCAST`, `PARTITIONED` and so on, where the profile says or shows it. */
function modeOf(join: Printed): string | undefined {
  const named = detailMatch(join, /^join op: [^(]*\((?<mode>\w+)/)?.mode;
  const isShared = [join, join.children[1]].some((one) => one && detailMatch(one, SHARED_BUILD));
  return named ?? (isShared ? 'BROADCAST' : undefined);
}

const hashJoin: RoleRule = (join, inputs, above) => {
  if (detailAfter(join, 'join op:') !== undefined) return joinOnKeys('hash')(join, inputs, above);
  const type = joinTypeIn(detailAfter(join, 'JoinType:') ?? '');
  return keyedJoin('hash', type, modeOf(join) ? ['broadcast'] : distributionsOver(inputs, 'shuffle'));
};

/** A profile does not say how a sink sends its rows, so only their reader can. */
const exchange: RoleRule = (printed, _inputs, above) => {
  const reader = above.at(-1);
  const isBuildSide = reader?.children[1] === printed;
  const mode = reader?.operator === 'HASH_JOIN' ? modeOf(reader) : undefined;
  let movement: Movement = 'unknown';
  if (reader?.operator === 'RESULT_SINK') movement = 'gather';
  else if (mode && mode !== 'BROADCAST') movement = 'shuffle';
  else if (isBuildSide && (mode || reader.operator === 'CROSS_JOIN')) movement = 'broadcast';
  return { kind: 'exchange', movement };
};

const aggregate: RoleRule = (printed, inputs) => {
  const isPartial = printed.operator.includes('STREAMING') || detailMatch(printed, /^output: partial_/);
  if (isPartial) return { kind: 'aggregate', stage: 'partial' };
  return detailMatch(printed, /^output: \w+\(partial_/)
    ? { kind: 'aggregate', stage: 'final' }
    : finishingAggregate(inputs);
};

export const dorisRule: RoleRule = ruleFrom(
  {
    ...commonOperators,
    EXCHANGE: exchange,
    HASH_JOIN: hashJoin,
    CROSS_JOIN: loopJoin,
    NESTED_LOOP_JOIN: loopJoin,
    AGGREGATION: aggregate,
    STREAMING_AGGREGATION: aggregate,
    DISTINCT_STREAMING_AGGREGATION: aggregate,
    LOCAL_MERGE_SORT: commonOperators.SORT as RoleRule,
    PARTITION_SORT: { kind: 'sort' },
    ANALYTIC_EVAL: { kind: 'window' },
    EMPTY_SET: SOURCE,
    DATA_GEN_SCAN: SOURCE,
    TABLE_FUNCTION: detailedSourceOr(PASS),
    ASSERT_NUM_ROWS: PASS,
    REPEAT: PASS,
    CACHE: PASS,
    MATERIALIZATION: PASS,
    // One without an input has lost it.
    LOCAL_EXCHANGE: PASS,
    RESULT_SINK: PASS,
  },
  (printed, inputs, above) =>
    printed.operator.endsWith('_SINK') ? { kind: 'modify' } : scanOrUnknown(printed, inputs, above),
);

const SCAN_FILTER = /^(?:predicates|runtime filters|limit|TOPN OPT)\b/i;
const SPILLED = /^(?:Spilled: true|SpillWrite\w*(?:Rows|Bytes|Size|Count): (?:sum )?[\d.]*[1-9])/;

/** One figure of `sum 1.117K (1117), avg 23, max 354, min 0`. */
function figureOf(group: CounterGroup, counter: string, figure: 'sum' | 'avg' | 'max'): string | undefined {
  const figures = counterOf(group, counter)?.split(', ');
  return figures?.find((one) => one.startsWith(figure))?.slice(figure.length + 1);
}

export function dorisFacts(node: PlanNode): Facts {
  const groups = groupsOf(node, DORIS_LAYOUT);
  const [own] = groups;
  if (!own) return {};
  const rows = counterOf(own, 'RowsProduced') === undefined ? 'InputRows' : 'RowsProduced';
  const [actualRows, max, average] = (['sum', 'max', 'avg'] as const).map((one) => countIn(figureOf(own, rows, one)));
  // Tasks run side by side, so the slowest one's time is the operator's.
  const times = groups.flatMap((group) => figureOf(group, 'ExecTime', 'max') ?? []);
  const peaks = groups.map(
    (group) => figureOf(group, 'MemoryUsagePeak', 'sum') ?? figureOf(group, 'PeakMemoryUsage', 'sum'),
  );
  return present({
    ...briefFacts(node),
    // A scan's cardinality is that of its table, before its filters.
    ...(node.kind === 'scan' && detailMatch(node, SCAN_FILTER) && { estimatedRows: undefined }),
    actualRows,
    ownTimeMs: sum(times.map(millisecondsIn)),
    rowSpread: max !== undefined && average !== undefined && average !== actualRows ? { max, average } : undefined,
    memoryBytes: sum(peaks.map(bytesIn)),
    spilled: detailMatch(node, SPILLED) && true,
  });
}
