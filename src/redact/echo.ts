import { readStatement } from '../input/statement.js';
import type { Span } from '../sql/lexer.js';

/** The values of each statement that a client echoed ahead of a plan. `valuesIn` reads it without its prompts. */
export function* valuesInEchoes(text: string, valuesIn: (sql: string) => Iterable<Span>): Generator<Span> {
  const lines = text.split('\n');
  const source = { lines, numbers: lines.map((_, index) => index + 1) };
  let offset = 0;
  for (let at = 0; at < lines.length; ) {
    const statement = readStatement(source, at);
    const written = lines.slice(at, statement?.end ?? at + 1);
    const sql = statement?.value.lines.map((line, index) => inPlace(line, written[index] ?? '')).join('\n');
    if (sql) for (const { start, end } of valuesIn(sql)) yield { start: offset + start, end: offset + end };
    for (const line of written) offset += line.length + 1;
    at += written.length;
  }
}

/** A line of a statement at the columns that it has in the file, where `\G` may stand for its semicolon. */
function inPlace(line: string, written: string): string {
  const code = line.replace(/;$/, '');
  return (' '.repeat(Math.max(0, written.lastIndexOf(code))) + code).padEnd(written.length);
}
