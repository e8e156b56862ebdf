import { groupBy } from '../collections.js';
import type { Span } from '../sql/lexer.js';
import { removing, replacing } from './edits.js';
import type { Hint } from './hint.js';
import type { Edit } from './types.js';

const REST_OF_LINE = /[ \t]*\r?\n/y;

/** Takes `unwanted` out from among a statement's `hints`, with their separators and any comment left empty. */
export function removalOf(sql: string, hints: readonly Hint[], unwanted: ReadonlySet<Hint>): Edit[] {
  const brackets = hints.filter((hint) => hint.bracket && unwanted.has(hint)).map((hint) => removing(sql, hint));
  const comments = [...groupBy(hints, ({ comment }) => comment?.start).values()].flatMap((neighbours) => {
    const { comment } = neighbours[0];
    if (!comment) return [];
    const lastKept = neighbours.findLastIndex((hint) => !unwanted.has(hint));
    if (lastKept < 0) return [removingComment(sql, comment)];
    return neighbours.flatMap((hint, index) => {
      if (!unwanted.has(hint)) return [];
      const withNextGap = { start: hint.start, end: neighbours[index + 1]?.start ?? hint.end };
      const withLastGap = { start: neighbours[index - 1]?.end ?? hint.start, end: hint.end };
      return [replacing(index < lastKept ? withNextGap : withLastGap, '')];
    });
  });
  return [...brackets, ...comments];
}

/** A comment that has its lines to itself takes them along. */
function removingComment(sql: string, comment: Span): Edit {
  let start = comment.start;
  while (sql[start - 1] === ' ' || sql[start - 1] === '\t') start--;
  REST_OF_LINE.lastIndex = comment.end;
  if (!REST_OF_LINE.test(sql)) return removing(sql, comment);
  const opensLine = start === 0 || sql[start - 1] === '\n';
  return replacing({ start, end: opensLine ? REST_OF_LINE.lastIndex : comment.end }, '');
}
