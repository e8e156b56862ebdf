import { isHeader, isRuler } from '../landmarks.js';
import { mapLines, type NumberedLines, nextFilled, type Parsed, textAt } from '../source.js';
import type { ResultSet } from './framing.js';
import { readPlain } from './plain.js';

const ESCAPE = /\\[\\t]/g;
const ESCAPE_OR_BREAK = /\\[\\tn]/g;

/** mysql's batch mode. With `--raw` it looks the same but escapes nothing, which any other backslash gives away. */
export function readBatch(source: NumberedLines, at: number): Parsed<ResultSet> | undefined {
  const header = textAt(source, at);
  if (!header.startsWith('Explain') || !isHeader(header)) return undefined;
  const found = isRuler(textAt(source, nextFilled(source, at + 1))) ? undefined : readPlain(source, at);
  if (!found || found.value.rows.lines.some((line) => line.replace(ESCAPE_OR_BREAK, '').includes('\\'))) return found;
  const rows = mapLines(found.value.rows, (line) => line.replace(ESCAPE, (pair) => (pair === '\\t' ? '\t' : '\\')));
  return { value: { ...found.value, rows }, end: found.end };
}
