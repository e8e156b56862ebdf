import type { SourceFile } from '../source-file.js';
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

export interface MaskedFile {
  readonly shown: SourceFile;
  /** What was masked. */
  readonly values: ReadonlySet<string>;
}

export function maskedFile({ name, text }: SourceFile, spans: Iterable<Span>): MaskedFile {
  const values = new Set<string>();
  function* remembered(): Generator<Span> {
    for (const span of spans) {
      values.add(text.slice(span.start, span.end));
      yield span;
    }
  }
  return { shown: { name, text: masked(text, remembered()) }, values };
}
