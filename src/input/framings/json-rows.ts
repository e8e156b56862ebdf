import { COLUMN } from '../landmarks.js';
import { lineAt, type NumberedLines, numberAt, type Parsed } from '../source.js';
import { jsonDepth } from './document.js';
import type { ResultSet } from './framing.js';
import { holdsPlan, peeker } from './opening.js';

/** How much of a line is looked at to tell these from other JSON. */
const GLANCE = 20_000;
/** A list of strings or of rows, the same under its query as DBeaver exports it, or hologres-cli's answer. */
const OPENING = new RegExp(
  String.raw`^(?:\[\s*(?:\[\s*)?"|(?:\{\s*".{1,${GLANCE}}":\s*)?\[\s*\{\s*"${COLUMN}"\s*:\s*"|\{\s*"ok"\s*:)`,
);
const OPENING_LINES = 4;
/** None of these has more levels, so other JSON is not read to its end. */
const DEEPEST = 3;

/** A text plan's rows, as a driver, a console's export or hologres-cli writes them in JSON. */
export function readJsonRows(source: NumberedLines, start: number): Parsed<ResultSet> | undefined {
  if (!/^ *[[{]/.test(lineAt(source, start))) return undefined;
  const peek = peeker(source, start, (at) => lineAt(source, at).trim().slice(0, GLANCE));
  if (!OPENING.test(Array.from({ length: OPENING_LINES }, (_, nth) => peek(nth)).join(''))) return undefined;
  const depthAfter = jsonDepth();
  let end = start + 1;
  for (let depth = depthAfter(lineAt(source, start)); depth > 0; depth = depthAfter(lineAt(source, end++))) {
    if (depth > DEEPEST || end === source.lines.length) return undefined;
  }
  const lines = rowsIn(source.lines.slice(start, end).join('\n'));
  if (!lines || !holdsPlan((nth) => lines[nth]?.trim() ?? '')) return undefined;
  return { value: { rows: { lines, numbers: numbersOf(lines, source, start, end) } }, end };
}

function rowsIn(json: string): string[] | undefined {
  try {
    const document = JSON.parse(json);
    const rows: unknown[] = Array.isArray(document) ? document : (document.data?.plan ?? Object.values(document)[0]);
    const values = rows.map((row) => (typeof row === 'string' ? row : Object.values(row as object)[0]));
    return values.every((value) => typeof value === 'string')
      ? values.flatMap((value) => value.split('\n'))
      : undefined;
  } catch {
    // It is some other JSON, or none.
    return undefined;
  }
}

/** Each row is on the next line that has its first words. One that is not found stays with the row before it. */
function numbersOf(rows: readonly string[], source: NumberedLines, start: number, end: number): number[] {
  let at = start;
  return rows.map((row, nth) => {
    const opening = `"${/^[\w |:-]*/.exec(row)?.[0]}`;
    const candidates = source.lines.slice(at + Math.min(nth, 1), Math.min(end, at + OPENING_LINES + 1));
    const found = candidates.findIndex((line) => line.includes(opening));
    if (found >= 0) at += found + Math.min(nth, 1);
    return numberAt(source, at);
  });
}
