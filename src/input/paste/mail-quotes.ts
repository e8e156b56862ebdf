import { lineAt, mapLines, type Source, textAt } from '../source.js';
import type { PasteStage } from './stage.js';

const QUOTE = /^[ \t]*>(?: {0,4}>){0,20} ?/;

/** A `>` in the midst of unquoted lines is a comparison, or the rest of an arrow that was wrapped. */
function isQuoted(source: Source, at: number): boolean {
  if (!QUOTE.test(lineAt(source, at))) return false;
  const above = textAt(source, at - 1);
  return above === '' || above.endsWith(':') || QUOTE.test(above) || QUOTE.test(lineAt(source, at + 1));
}

export const mailQuotes: PasteStage = {
  shows: (sample) => sample.lines.some((_, at) => isQuoted(sample, at)),
  undo: (source) => mapLines(source, (line, at) => (isQuoted(source, at) ? line.replace(QUOTE, '') : line)),
};
