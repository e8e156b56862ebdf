// Which entries are about which operators.
import { groupBy, lazy, unique } from '../../collections.js';
import type { DrawnOperator, PlanPair, PlanTree } from '../tree/operators.js';
import type { Entry, EntryMark } from '../types.js';

export interface Ties {
  /** The most telling first. */
  operatorsOf(entry: Entry): readonly DrawnOperator[];
  entriesAt(operator: DrawnOperator): readonly Entry[];
  /** The hints and findings that are mainly about this operator of the later plan. */
  pinnedAt(operator: DrawnOperator): readonly Entry[];
}

export function tiesBetween(entries: readonly Entry[], trees: PlanPair): Ties {
  const finders = trees.map(finderIn);
  const rowsOf = ({ place, marks = [] }: Entry): DrawnOperator[] =>
    unique((marks.length === 0 && place ? [place] : marks).flatMap((mark) => finders.flatMap((find) => find(mark))));
  const rows = new Map(entries.map((entry) => [entry, rowsOf(entry)]));
  const ties = [...rows].flatMap(([entry, own]) => own.map((row) => ({ entry, row })));
  const tiesAt = groupBy(ties, ({ row }) => row);
  const pinned = groupBy(
    entries.filter(({ subject, code }) => subject ?? code),
    (entry) => rows.get(entry)?.find(({ side }) => side === 'after'),
  );
  return {
    operatorsOf: (entry) => rows.get(entry) ?? [],
    entriesAt: (operator) => tiesAt.get(operator)?.map(({ entry }) => entry) ?? [],
    pinnedAt: (operator) => pinned.get(operator) ?? [],
  };
}

/** A partition's mark finds two rows: that of all the partitions, and its own. */
function finderIn(tree: PlanTree): (mark: EntryMark) => DrawnOperator[] {
  const printed = lazy(() =>
    tree.operators.flatMap((row) => row.lines.map((line, at) => ({ row, line, operator: row.operators[at] }))),
  );
  const byLine = lazy(() => groupBy(printed(), ({ line }): number | undefined => line));
  const byOperator = lazy(() => groupBy(printed(), ({ operator }) => operator));
  return ({ file, line, operator }) => {
    if (file !== tree.file) return [];
    const found = operator === undefined ? byLine().get(line) : byOperator().get(operator);
    // Where one file holds both plans, only the line tells whose operator it is.
    return found?.filter((one) => one.line === line).map(({ row }) => row) ?? [];
  };
}
