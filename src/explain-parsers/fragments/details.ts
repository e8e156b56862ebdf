import { present } from '../../collections.js';
import type { Conditions, Facts } from '../../plan/facts.js';
import type { DialectName, PlanNode } from '../../plan/types.js';
import { detailAfter, detailMatch } from '../detail-lines.js';
import { footerFacts } from '../doris-footer.js';
import { conjunctsOf } from '../mpp-expressions.js';
import { numberIn } from '../mpp-values.js';

const CARDINALITY = /^cardinality(?:=|: )(?<rows>-?[\d,]+)/;
const PARTITIONS = /^partition(?:s?=|sRatio=|Ratio: )(?<read>\d+)\/(?<total>\d+)/;
const BUILDS_FILTER = /^(?:build runtime filters|runtime filters|Build RFs):/;
const COLOCATE_REASON = /^(?:colocate: false, reason: (?<reason>.+)|join op: [^[]*\)\[(?<bracketed>.+)\]$)/;
const COLUMN_STATISTIC = /^\* .*-->/;

export function partitionsOf(node: PlanNode): Facts['partitions'] {
  const { read, total } = detailMatch(node, PARTITIONS) ?? {};
  return read ? { read: Number(read), total: Number(total) } : undefined;
}

/** The facts of a form that prints a runtime filter only at times, so that its absence says nothing. */
export function briefFacts(node: PlanNode): Facts {
  const rows = numberIn(detailMatch(node, CARDINALITY)?.rows);
  const isUnestimated = rows !== undefined && rows < 0;
  const { reason, bracketed } = detailMatch(node, COLOCATE_REASON) ?? {};
  return present({
    estimatedRows: isUnestimated ? undefined : rows,
    unknownStatistics: node.kind === 'scan' && (isUnestimated || knowsNoColumn(node)) ? true : undefined,
    partitions: partitionsOf(node),
    runtimeFilter: node.kind === 'join' && detailMatch(node, BUILDS_FILTER) ? true : undefined,
    notColocatedBecause: reason ?? bracketed,
    ...footerFacts(node),
  });
}

function knowsNoColumn(scan: PlanNode): boolean {
  const columns = scan.details.filter((detail) => COLUMN_STATISTIC.test(detail));
  return columns.length > 0 && columns.every((column) => column.endsWith('UNKNOWN'));
}

/** StarRocks prints them only under VERBOSE and COSTS, which are also the forms that write `cardinality:`. */
const ALWAYS_PRINTS_FILTERS: Partial<Record<DialectName, boolean>> = { doris: true };

export function fragmentFacts(node: PlanNode, dialect: DialectName): Facts {
  const printsFilters = ALWAYS_PRINTS_FILTERS[dialect] || detailAfter(node, 'cardinality:') !== undefined;
  return node.kind === 'join' && printsFilters ? { runtimeFilter: false, ...briefFacts(node) } : briefFacts(node);
}

const KEY = /^equal join conjunct: /;
/** The oldest releases list the keys bare, under `hash predicates:`. */
const BARE_KEY = /^(?=`.* = )/;
/** MIN/MAX PREDICATES are left out: they repeat the others, in terms of a file's statistics. */
const FILTER = /^(?:(?:other |mark )?(?:join )?predicates?|(?:NON-)?PARTITION PREDICATES|join conjuncts|having): /i;
const SINK_FILTER = /^(?:CONJUNCTS|Split expr): /;

/** The conditions in all details that start with the label. */
export function conjunctsAfter(node: PlanNode, label: RegExp): string[] {
  return node.details.flatMap((detail) => {
    const match = label.exec(detail);
    return match ? conjunctsOf(detail.slice(match[0].length)) : [];
  });
}

export function fragmentConditions(node: PlanNode): Conditions {
  const keys = node.kind === 'join' ? conjunctsAfter(node, KEY).concat(conjunctsAfter(node, BARE_KEY)) : [];
  return {
    keys,
    keysFollowInputs: true,
    filters: conjunctsAfter(node, node.kind === 'cte-scan' ? SINK_FILTER : FILTER),
  };
}
