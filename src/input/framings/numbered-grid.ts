import { unquoted } from '../cells.js';
import { lineAt, type NumberedLines, nextFilled, numberAt, type Parsed, SourceBuilder } from '../source.js';
import type { ResultSet } from './framing.js';
import { holdsPlan, peeker } from './opening.js';

const ROW_NUMBER = /^ *"?(?<number>\d{1,9})"?(?:[\t,]|$)/;

function rowNumber(line: string): number {
  return Number(ROW_NUMBER.exec(line)?.groups?.number ?? 0);
}

function cellAt(source: NumberedLines, at: number): string {
  return unquoted(lineAt(source, at).replace(ROW_NUMBER, ''));
}

/** A grid that was copied or exported with its row numbers. */
export function readNumberedGrid(source: NumberedLines, start: number): Parsed<ResultSet> | undefined {
  if (rowNumber(lineAt(source, start)) !== 1) return undefined;
  if (!holdsPlan(peeker(source, start, (at) => cellAt(source, at)))) return undefined;
  const rows = new SourceBuilder();
  let stated = { count: 0, line: 0 };
  let end = start;
  for (; rowNumber(lineAt(source, end)) > stated.count; end = nextFilled(source, end + 1)) {
    stated = { count: rowNumber(lineAt(source, end)), line: numberAt(source, end) };
    rows.add(cellAt(source, end), stated.line);
  }
  return { value: { rows, stated }, end };
}
