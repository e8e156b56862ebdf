import { type Join, leavesUnder, type Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import { type Survey, topOf } from './survey.js';

const COLUMN_EQUALITY = /[\w")] = \(*[a-z_"]/i;

interface SizedJoin {
  readonly join: Join;
  readonly outer: Part;
  readonly inner: Part;
  readonly outerRows: number;
  readonly innerRows: number;
}

/** The joins whose inputs both have a known size. */
export function sizedJoins({ view, inputRowsOf }: Survey): SizedJoin[] {
  return view.skeleton.joins.flatMap((join) => {
    const [outer, inner] = join.inputs;
    const [outerRows, innerRows] = join.inputs.map(inputRowsOf);
    return outerRows === undefined || innerRows === undefined ? [] : [{ join, outer, inner, outerRows, innerRows }];
  });
}

/** The exchange that moves a join's input so, or the join itself where only it tells of the movement. */
export function moverOf(join: Join, input: Part, movement: 'broadcast' | 'shuffle'): PlanNode | undefined {
  const { distributions } = join.node;
  const topmost = input.above.find(
    (node) => node.kind === 'aggregate' || (node.kind === 'exchange' && node.movement !== 'local'),
  );
  const exchange = topmost?.kind === 'exchange' && topmost.movement === movement ? topmost : undefined;
  if (exchange || !distributions) return exchange;
  const isMoved = movement === 'shuffle' || input === join.inputs[1];
  return isMoved && distributions.every((distribution) => distribution === movement) ? join.node : undefined;
}

/** Whether a nested loop probes an index anew for each outer row, which then yields only that row's matches. */
export function looksUp({ node, inputs: [, inner] }: Join, { view }: Survey): boolean {
  if (node.method !== 'nested-loop') return false;
  const scans = leavesUnder(view.skeleton, inner).flatMap((leaf) => leaf.scans);
  const isStored = inner.above.some(({ kind }) => kind === 'pass' || kind === 'exchange');
  if (isStored || !scans.some(({ indexes }) => indexes.length > 0)) return false;
  // An index may also serve a condition of the table's own, which finds the same rows each time.
  const { loops = 0, actualRows = 0 } = view.facts(topOf(inner));
  const { rowsRemovedByFilter = 0, loops: runs = 0 } = view.facts(node);
  const discardsManyPairs = rowsRemovedByFilter * runs > loops * Math.max(1, actualRows / 4);
  return loops === 0 || (loops > runs && !discardsManyPairs);
}

/** Whether a nested loop's own filter has an equality, on which it could be hashed. */
export function canHash({ node }: Join, { view }: Survey): boolean {
  return view.conditions(node).filters.some((filter) => COLUMN_EQUALITY.test(filter) && !/ or /i.test(filter));
}

/** A join and the Hash or Materialize that holds its inner side. */
export function buildersOf({ node, inputs: [, inner] }: Join): PlanNode[] {
  return [node, ...inner.above.slice(0, 1).filter(({ kind }) => kind === 'pass')];
}
