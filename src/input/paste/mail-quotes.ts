import { lineAt, mapLines, type NumberedLines, nextFilled, textAt } from '../source.js';
import type { PasteStage } from './stage.js';

const QUOTE = /^[ \t]*>(?: {0,4}>){0,20} ?/;

/** A `>` in the midst of unquoted lines is a comparison, or the rest of an arrow that was wrapped. */
function isQuoted(source: NumberedLines, at: number): boolean {
  if (!QUOTE.test(lineAt(source, at))) return false;
  const above = textAt(source, at - 1) || (QUOTE.test(lineAt(source, at - 2)) ? '>' : '');
  const setOff = (above === '' || above.endsWith(':')) && textAt(source, at).startsWith('> ');
  return setOff || QUOTE.test(above) || QUOTE.test(lineAt(source, nextFilled(source, at + 1)));
}

export const mailQuotes: PasteStage = {
  shows: (sample) => sample.lines.some((_, at) => isQuoted(sample, at)),
  undo: (source) => mapLines(source, (line, at) => (isQuoted(source, at) ? line.replace(QUOTE, '') : line)),
};
