import { sliceOf } from '../../explain-parsers/plan-text.js';
import { isBoundary } from '../boundary.js';
import { type NumberedLines, nextFilled, type Parsed, textAt } from '../source.js';

/** mysql prints the line breaks in a value as they are. `first` is the value's line at `start`, without its frame. */
export function tallCellAt(source: NumberedLines, start: number, first: string): Parsed<NumberedLines> {
  let end = start + 1;
  for (let at = nextFilled(source, end); at < source.lines.length; at = nextFilled(source, end)) {
    if (isBoundary(textAt(source, at))) break;
    end = at + 1;
  }
  const { lines, numbers } = sliceOf(source, start, end);
  return { value: { lines: lines.with(0, first), numbers }, end };
}
