import { concat, present } from '../../collections.js';
import type { Facts } from '../../plan/facts.js';
import type { DialectName, PlanNode } from '../../plan/types.js';
import { inputsOf } from '../../plan/walk.js';
import { detailMatch } from '../detail-lines.js';
import { costFacts } from './costs.js';
import { figuresOf } from './head.js';
import { ENGINE_DEFAULTS } from './operators.js';
import { spillFacts } from './spills.js';

type Numbers = Partial<Record<string, number>>;

const EXPRESSION = /^(?:\w+ )?(?:Filter|Cond|Key|Output):/;
const ESTIMATE = /\(cost=[^ ()]{1,120} rows=(?<rows>\d+)/;
const ACTUAL = /\(actual (?:time=[\d.]{1,30}\.\.(?<time>[\d.]+) )?rows=(?<rows>[\d.]+) loops=(?<loops>\d+)/;
const WORKER_ROWS = /^Worker \d+: +actual (?:time=[\d.]+ )?rows=(?<rows>[\d.]+) loops=(?<loops>\d+)/;
const MOTION_COUNTS = /^ (?<senders>\d+):(?<receivers>\d+)/;

const HOLOGRES_COUNTS = /^\[(?<senders>\d+):(?<receivers>\d+) id=/;
const HOLOGRES_TIME = /^\[.{0,80} time=(?<time>[\d.]+)\//;
const HOLOGRES_ROWS = /^\[.{0,160} rows=(?<rows>\d+)\((?<max>\d+)\/(?<average>\d+)\//;

const SEGMENT_ROWS = /^Rows out: +(?:Avg )?(?<rows>[\d.]+) rows/;
const SEGMENT_TIME = /^Rows out:.{0,200} (?<time>[\d.]+) ms to end/;
/** `allstat` lists `/seg0_START_TIME_ROWS` for each segment. */
const ROWS_OF_SEGMENT = /(?<=ms_)\d+(?=\/)/g;
const SEGMENT_SPREADS = [
  /^Rows out: +Avg (?<average>[\d.]+) rows.{0,60} Max (?<max>\d+) rows/,
  /^Rows out: +(?<average>[\d.]+) rows avg.{0,60} (?<max>\d+) rows max/,
];

const PARTITIONS =
  /^(?:Partitions (?:selected|scanned)|Number of partitions to scan): +(?:Avg )?(?<read>[\d.]+)(?: \(?out of (?<total>\d+))?/;
/** Most details are conditions and lists of columns, and need not be searched for numbers. */
function mayHoldFigures(detail: string): boolean {
  return !EXPRESSION.test(detail);
}

export function readFacts(node: PlanNode, dialect: DialectName): Facts {
  const figures = figuresOf(node.head);
  const details = node.details.filter(mayHoldFigures);
  const { defaultRows, printsRuntimeFilters } = ENGINE_DEFAULTS[dialect] ?? {};
  const estimatedRows = numbersIn([figures], ESTIMATE)?.rows;
  const isDefault = node.kind === 'scan' && defaultRows !== undefined && estimatedRows === defaultRows;
  const mayFilter = printsRuntimeFilters && node.kind === 'join' && node.method === 'hash';
  const { cost, penalised, disabled } = costFacts(node, figures);
  const { actualRows, loops, timeMs } = measurements(figures, details);
  const { spilled, wantedBytes } = spillFacts(details);
  const { senders, receivers } = numbersIn([figures], MOTION_COUNTS) ?? numbersIn(details, HOLOGRES_COUNTS) ?? {};
  return present({
    estimatedRows,
    cost,
    penalised,
    disabled,
    unknownStatistics: isDefault || undefined,
    actualRows,
    loops,
    timeMs,
    rowsRemovedByFilter: rowsRemoved(details),
    rowSpread: rowSpread(details),
    spilled,
    wantedBytes,
    workersPlanned: numbersIn(details, /^Workers Planned: (?<workers>\d+)/)?.workers,
    senders,
    receivers,
    partitions: partitionsOf(node),
    runtimeFilter: mayFilter ? details.some((detail) => detail.startsWith('Runtime Filter Cond:')) : undefined,
  });
}

/** The named groups of the first line that matches, as numbers. */
function numbersIn(lines: readonly string[], pattern: RegExp): Numbers | undefined {
  const groups = lines.length === 0 ? undefined : detailMatch({ details: lines }, pattern);
  if (!groups) return undefined;
  const numbers: Numbers = {};
  for (const name in groups) if (Number.isFinite(Number(groups[name]))) numbers[name] = Number(groups[name]);
  return numbers;
}

function measurements(figures: string, details: readonly string[]): Facts {
  // No row count: zero rows would read as a bad estimate.
  if (figures.includes('(never executed)')) return { loops: 0 };
  const actual = numbersIn([figures], ACTUAL);
  if (actual) return { actualRows: actual.rows, loops: actual.loops, timeMs: actual.time };
  return {
    actualRows: (numbersIn(details, HOLOGRES_ROWS) ?? numbersIn(details, SEGMENT_ROWS))?.rows,
    timeMs: (numbersIn(details, HOLOGRES_TIME) ?? numbersIn(details, SEGMENT_TIME))?.time,
  };
}

function rowsRemoved(details: readonly string[]): number | undefined {
  const byFilter = numbersIn(details, /^Rows Removed by Filter: (?<rows>\d+)/)?.rows ?? 0;
  const byJoinFilter = numbersIn(details, /^Rows Removed by Join Filter: (?<rows>\d+)/)?.rows ?? 0;
  return byFilter + byJoinFilter || undefined;
}

function rowSpread(details: readonly string[]): Facts['rowSpread'] {
  for (const pattern of [HOLOGRES_ROWS, ...SEGMENT_SPREADS]) {
    const { max, average } = numbersIn(details, pattern) ?? {};
    if (max !== undefined && average !== undefined) return { max, average };
  }
  const workers = details.map((detail) => numbersIn([detail], WORKER_ROWS)).filter((worker) => worker !== undefined);
  const segments = details.find((detail) => detail.startsWith('allstat:'))?.match(ROWS_OF_SEGMENT);
  const counts = segments?.map(Number) ?? workers.map(({ rows = 0, loops = 1 }) => rows * loops);
  if (counts.length < 2) return undefined;
  return {
    max: counts.reduce((most, count) => Math.max(most, count)),
    average: counts.reduce((sum, count) => sum + count) / counts.length,
  };
}

function partitionsOf(node: PlanNode): Facts['partitions'] {
  // Greenplum up to 6 prints the count on the Partition Selector, which hangs under its scan.
  const holders = node.kind === 'scan' ? [node, ...inputsOf(node)] : [node];
  const lines = concat(holders.map(({ details }) => details));
  const { read, total } = numbersIn(lines, PARTITIONS) ?? {};
  if (read !== undefined) return total === undefined ? { read } : { read, total };
  return numbersIn(node.details, /^Subplans Removed: (?<removed>\d+)/)?.removed
    ? { read: inputsOf(node).length }
    : undefined;
}
