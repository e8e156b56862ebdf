import type { Place } from '../../problems/types.js';
import type { SourceFile } from '../../source-file.js';

/** Turns places into the words that tie entries, operators and raw lines together: `1:9` is line 9 of the second text. */
export type Anchors = (places: readonly Place[]) => string;

export function anchorsFor(sources: readonly SourceFile[]): Anchors {
  const numbers = new Map(sources.map(({ name }, index) => [name, index]));
  return (places) =>
    places
      .flatMap(({ file, line }) => (line !== undefined && numbers.has(file) ? `${numbers.get(file)}:${line}` : []))
      .join(' ');
}
