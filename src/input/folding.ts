// Mail and chat programs fold a long line between words, and start the rest at the left margin.

import { DROPPED_BLANKS } from '../explain-parsers/damage.js';
import { COST_ALONE, POSTGRES_TREE } from '../explain-parsers/postgres/boundaries.js';
import { widthOf } from './paste/width.js';
import { indentOf, leavesBracketOpen, lineAt, type NumberedLines, numberAt, SourceBuilder, textAt } from './source.js';

const SAMPLE_ROWS = 400;
/** No mail program leaves a line this long, and joining such lines again and again would not be linear. */
const LONGEST_LINE = 10_000;
const AWAITS_NAME = /(?:^->| on| using)$/;
/** Names are in lower case or quoted, and prose has more words. */
const NAMES_ALONE = /^(?:[a-z_"]\S*(?: |$)){1,4}$/;
const ESTIMATES = ' (cost=';

/** Whether an unindented line is the rest of the one above: `maybe` where that one can end as it does. */
export function restOf(above: string, text: string): 'surely' | 'maybe' | undefined {
  if (COST_ALONE.test(text)) return 'surely';
  if (above.length > LONGEST_LINE || POSTGRES_TREE.continues(text, '')) return undefined;
  if (leavesBracketOpen(above)) return 'surely';
  if (!above.startsWith('->') || above.includes(ESTIMATES)) return undefined;
  if (AWAITS_NAME.test(above)) return 'surely';
  return NAMES_ALONE.test(text) || text.includes(ESTIMATES) ? 'maybe' : undefined;
}

export function unfolded(rows: NumberedLines): NumberedLines {
  if (!POSTGRES_TREE.opens(textAt(rows, 0), textAt(rows, 1)) && !COST_ALONE.test(textAt(rows, 1))) return rows;
  const margin = indentOf(lineAt(rows, 0));
  const isAtMargin = (line: string): boolean => indentOf(line) <= margin && line.trim() !== '';
  const mayBeRest = (line: string): boolean => isAtMargin(line) && !POSTGRES_TREE.continues(line.trim(), '');
  if (!rows.lines.slice(1, SAMPLE_ROWS).some(mayBeRest)) return rows;
  const width = rows.lines.reduce((widest, line) => Math.max(widest, line.length), 0);
  const isByWords = foldsBetweenWords(rows, width, margin);
  const result = new SourceBuilder();
  let last = 0;
  rows.lines.forEach((line, at) => {
    const above = result.lines[last]?.trimEnd() ?? '';
    const rest = at > 0 && isAtMargin(line) ? restOf(above.trimStart(), line.trim()) : undefined;
    if (rest === 'surely' || (rest && isFoldAtBlank(lineAt(rows, at - 1), line, width, isByWords))) {
      result.lines[last] = `${above}${above.endsWith('->') ? '  ' : ' '}${line.trim()}`;
      return;
    }
    result.add(line, numberAt(rows, at));
    if (line.trim() !== '') last = result.lines.length - 1;
  });
  return result;
}

/** The next word would not have fitted. A line that fills the width may instead have been broken inside a name. */
function isFoldAtBlank(above: string, rest: string, width: number, isByWords: boolean): boolean {
  const [word = ''] = rest.trim().split(' ', 1);
  return (isByWords || above.length < width) && above.length + 1 + word.length > width;
}

/** A terminal fills each line that it breaks, so one that breaks off well short of the width was folded at a blank. */
export function foldsBetweenWords({ lines }: NumberedLines, width: number, margin: number): boolean {
  return lines.slice(0, SAMPLE_ROWS).some((line, at) => {
    const next = lines[at + 1] ?? '';
    const isShort = widthOf(line) < width - DROPPED_BLANKS && next.trim() !== '' && indentOf(next) <= margin;
    return isShort && line.trimStart().startsWith('->') && restOf(line.trim(), next.trim()) === 'surely';
  });
}
