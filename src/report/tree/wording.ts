// An operator in words, the same in every format.
import { count, counted, duration } from '../../words.js';
import { DEEPEST_INDENT } from './branches.js';
import { type DrawnOperator, inputsOf, MOST_TABLES_NAMED } from './operators.js';

/** More characters of names than this are harder to read than their number. */
const LONGEST_NAMES = 16;

/** So that colour is never the only sign of a change. */
export const STATUS_MARKS: Readonly<Record<DrawnOperator['status'], string>> = {
  same: ' ',
  changed: '~',
  added: '+',
  removed: '-',
};

/** `o`, `(o c)`, `5 tables`. */
export function tablesText({ tables }: DrawnOperator): string {
  const names = tables.names.join(' ');
  if (tables.count === 1) return names;
  return tables.count <= MOST_TABLES_NAMED && names.length <= LONGEST_NAMES
    ? `(${names})`
    : counted(tables.count, 'table');
}

/** What a join brings together, outer side first: `(o c) ⋈ i`. Nothing for any other operator. */
export function joinedText(operator: DrawnOperator): string {
  const sides = operator.kind === 'join' ? inputsOf(operator) : [];
  return sides.length === 2 ? sides.map(tablesText).join(' ⋈ ') : '';
}

export function levelText({ depth }: DrawnOperator): string {
  return depth > DEEPEST_INDENT ? `(level ${depth}) ` : '';
}

export function rowsText({ estimatedRows, actualRows, loops }: DrawnOperator): string {
  if (actualRows === undefined) return estimatedRows === undefined ? '' : `est. ${counted(estimatedRows, 'row')}`;
  const estimate = estimatedRows === undefined ? '' : `(est. ${count(estimatedRows)})`;
  return [counted(actualRows, 'row'), loops && `× ${count(loops)}`, estimate].filter(Boolean).join(' ');
}

export function timeText({ ownTimeMs }: DrawnOperator): string {
  return ownTimeMs === undefined ? '' : duration(ownTimeMs);
}
