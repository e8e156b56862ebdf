import { mapLines } from '../source.js';
import type { PasteStage } from './stage.js';

const TAB_WIDTH = 8;
/** Bounded, so that a line of tabs cannot grow eightfold. */
const TABBED_INDENT = /^[ \t]{0,2000}\t/;

function expand(indent: string): string {
  let width = 0;
  for (const character of indent) width += character === '\t' ? TAB_WIDTH - (width % TAB_WIDTH) : 1;
  return ' '.repeat(width);
}

/** The server's log indents with a tab, and editors turn blanks into tabs. */
export const tabs: PasteStage = {
  shows: (sample) => sample.lines.some((line) => TABBED_INDENT.test(line)),
  undo: (source) => mapLines(source, (line) => line.replace(TABBED_INDENT, expand)),
};
