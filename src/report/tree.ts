// Lays a drawing out as lines, for every format that draws plans.
import { count, counted, duration } from '../words.js';
import type { Drawing, DrawnPlan, DrawnRow } from './types.js';

/** A tree this short is shown whole. */
const UNFOLDED_LINES = 60;
/** Lines kept in view on each side of one that matters. */
const CONTEXT_LINES = 2;
const SHORTEST_FOLD = 4;
/** Deeper rows are indented no further, and say their depth. */
const DEEPEST_INDENT = 16;
/** An operator with this share of the time is never folded away. */
const NOTABLE_TIME_SHARE = 0.05;

export interface Cell extends DrawnRow {
  readonly file: string;
  /** For each level of indentation: whether its branch goes on below this row. */
  readonly branches: readonly boolean[];
  /** The row's part of the plan's time, from 0 to 1. */
  readonly timeShare?: number;
}

export type Side = 'before' | 'after';

export interface TreeLine {
  readonly before?: Cell;
  readonly after?: Cell;
  /** For a side with no row on this line: the branches that run past, to its next row. */
  readonly passing: Readonly<Record<Side, readonly boolean[]>>;
}

export interface Stretch {
  readonly folded: boolean;
  readonly lines: readonly TreeLine[];
}

export function layOut(drawing: Drawing): Stretch[] {
  const before = drawing.before ? cellsOf(drawing.before) : [];
  const after = cellsOf(drawing.after);
  const next = { before: 0, after: 0 };
  const lines = drawing.aligned.map((pair): TreeLine => {
    const passing = { before: leadingTo(before[next.before]), after: leadingTo(after[next.after]) };
    if (pair.before !== undefined) next.before++;
    if (pair.after !== undefined) next.after++;
    return { before: before[pair.before ?? -1], after: after[pair.after ?? -1], passing };
  });
  return lines.length <= UNFOLDED_LINES ? [{ folded: false, lines }] : fold(lines);
}

function leadingTo(cell: Cell | undefined): boolean[] {
  return cell && cell.depth > 0 ? cell.branches.with(-1, true) : [];
}

function cellsOf({ file, rows }: DrawnPlan): Cell[] {
  const totalMs = rows.reduce((sum, row) => sum + (row.ownTimeMs ?? 0), 0);
  // Read from the bottom up, a level is open where a sibling is still to come.
  const open: boolean[] = [];
  const cells = rows.toReversed().map((row): Cell => {
    const { depth, label, ownTimeMs } = row;
    const first = Math.max(0, depth - DEEPEST_INDENT) + 1;
    const branches = Array.from({ length: depth - first + 1 }, (_, level) => open[first + level] ?? false);
    open.length = depth;
    open[depth] = true;
    return {
      ...row,
      file,
      branches,
      label: depth > DEEPEST_INDENT ? `(level ${depth}) ${label}` : label,
      timeShare: ownTimeMs === undefined || totalMs === 0 ? undefined : ownTimeMs / totalMs,
    };
  });
  return cells.reverse();
}

function isNotable(cell: Cell | undefined): boolean {
  if (!cell) return false;
  return (
    cell.depth === 0 || cell.status !== 'same' || cell.tags.length > 0 || (cell.timeShare ?? 0) >= NOTABLE_TIME_SHARE
  );
}

function fold(lines: readonly TreeLine[]): Stretch[] {
  const notable = lines.map(({ before, after }) => isNotable(before) || isNotable(after));
  const runs: { quiet: boolean; lines: TreeLine[] }[] = [];
  for (const [index, line] of lines.entries()) {
    const quiet = !notable.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).includes(true);
    const run = runs.at(-1);
    if (run?.quiet === quiet) run.lines.push(line);
    else runs.push({ quiet, lines: [line] });
  }
  return runs.map((run) => ({ folded: run.quiet && run.lines.length >= SHORTEST_FOLD, lines: run.lines }));
}

export function foldLabel({ lines }: Stretch, { before }: Drawing): string {
  return `${count(lines.length)} ${before ? 'unchanged' : 'more'} operators`;
}

/** What changed at a row or was found there, in words, so that colour is never the only sign. */
export function tagsOf({ tags, status }: Cell): readonly string[] {
  const evident = status === 'same' || (status === 'changed' && tags.length > 0);
  return evident ? tags : [status, ...tags];
}

export function rowsText({ estimatedRows, actualRows, loops }: Cell): string {
  if (actualRows === undefined) return estimatedRows === undefined ? '' : `est. ${counted(estimatedRows, 'row')}`;
  const estimate = estimatedRows === undefined ? '' : `(est. ${count(estimatedRows)})`;
  return [counted(actualRows, 'row'), loops && `× ${count(loops)}`, estimate].filter(Boolean).join(' ');
}

export function timeText({ ownTimeMs }: Cell): string {
  return ownTimeMs === undefined ? '' : duration(ownTimeMs);
}
