import { rowCount } from '../landmarks.js';
import { type NumberedLines, nextFilled, numberAt, type Parsed, textAt } from '../source.js';

/** The rows of one EXPLAIN, and how many the client says there are. */
export interface ResultSet {
  readonly rows: NumberedLines;
  readonly stated?: { readonly count: number; readonly line: number };
}

/** Reads the result set that starts at a line, if it is framed this way. Declining takes a look at a few lines. */
export type Framing = (source: NumberedLines, at: number) => Parsed<ResultSet> | undefined;

/** Completes a result set whose rows end before `end` with the row count that may follow. */
export function withFooter(source: NumberedLines, end: number, result: ResultSet): Parsed<ResultSet> {
  const footer = nextFilled(source, end);
  const count = rowCount(textAt(source, footer));
  if (count === undefined) return { value: result, end };
  return { value: { rows: result.rows, stated: { count, line: numberAt(source, footer) } }, end: footer + 1 };
}
