import type { Span } from '../sql/lexer.js';

const MASK = '?'.charCodeAt(0);

/** Every character keeps its line and column. */
export function masked(text: string, spans: Iterable<Span>): string {
  const units = Buffer.from(text, 'utf16le');
  for (const { start, end } of spans) {
    for (let at = start; at < end; at++) {
      if (text[at] !== '\r' && text[at] !== '\n') units.writeUInt16LE(MASK, 2 * at);
    }
  }
  return units.toString('utf16le');
}
