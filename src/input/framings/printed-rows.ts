import { endOf } from '../../explain-parsers/printed-tree.js';
import { COLUMN } from '../landmarks.js';
import { type NumberedLines, numberAt, type Parsed, SourceBuilder, textAt } from '../source.js';
import type { ResultSet } from './framing.js';
import { holdsPlan } from './opening.js';

/** What stands ahead of a row's value: the bracket of a tuple, or the column's name in a dict or a line of JSON. */
const LEAD = String.raw`(?:\(|\{ ?['"]${COLUMN}['"]: ?)`;
const OPENING = new RegExp(`^[[(]?${LEAD}['"]`);
const ROW = new RegExp(String.raw`${LEAD}(?<quote>['"])(?<value>.*?)\k<quote>(?:,\)| ?\})(?=[,\])]|$)`, 'y');
const BETWEEN_ROWS = /^[[(](?=[({])|, ?/y;
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', t: '\t' };

/** Rows as a program prints them, one a line or all on one: `[('…',), ('…',)]`, `{"QUERY PLAN": "…"}`. */
export function readPrintedRows(source: NumberedLines, start: number): Parsed<ResultSet> | undefined {
  if (!OPENING.test(textAt(source, start))) return undefined;
  const opening = [...valuesIn(textAt(source, start)), ...valuesIn(textAt(source, start + 1))];
  if (!holdsPlan((nth) => opening[nth]?.trim() ?? '')) return undefined;
  const rows = new SourceBuilder();
  let end = start;
  for (; OPENING.test(textAt(source, end)); end++) {
    for (const value of valuesIn(textAt(source, end))) rows.add(value, numberAt(source, end));
  }
  return { value: { rows }, end };
}

function valuesIn(text: string): string[] {
  const values: string[] = [];
  for (let at = 0; ; at = ROW.lastIndex) {
    ROW.lastIndex = Math.max(at, endOf(BETWEEN_ROWS, text, at));
    const value = ROW.exec(text)?.groups?.value;
    if (value === undefined) return values.flatMap((one) => one.split('\n'));
    values.push(value.replace(/\\(.)/g, (_, escaped) => ESCAPED[escaped] ?? escaped));
  }
}
