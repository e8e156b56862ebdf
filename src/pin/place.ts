import { groupBy } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import { applyEdits, inserting, removing } from '../hints/edits.js';
import type { Hint } from '../hints/hint.js';
import type { Edit } from '../hints/types.js';
import type { Explained } from '../load/statement.js';
import { mainBlock } from '../sql/structure.js';
import type { Block } from '../sql/types.js';
import { hintsInForce, stays } from './own-hints.js';

const LONGEST_ONE_LINE_COMMENT = 100;

type PlacedHint = Pick<Hint, 'text' | 'block' | 'demand'>;

function commentOf(hints: readonly PlacedHint[], { language }: Dialect): string {
  // A version that lacks Memoize stops reading there, so those hints go last.
  const isNew = ({ demand }: PlacedHint): number => Number(demand?.kind === 'memoize');
  const texts = hints.toSorted((one, other) => isNew(one) - isNew(other)).map(({ text }) => text);
  const inline = `${language.marker} ${texts.join(' ')} */`;
  if (inline.length <= LONGEST_ONE_LINE_COMMENT) return inline;
  return `${language.marker}\n${texts.map((text) => `  ${text}\n`).join('')}*/`;
}

/** The hints that are no brackets as one comment, unless they belong in several blocks. */
export function soleComment(hints: readonly PlacedHint[], dialect: Dialect): string | undefined {
  const inComment = hints.filter(goesInComment);
  const blocks = new Set(inComment.flatMap(({ block }) => block ?? []));
  return inComment.length > 0 && blocks.size < 2 ? commentOf(inComment, dialect) : undefined;
}

function goesInComment({ demand }: PlacedHint): boolean {
  return demand?.kind !== 'written-join';
}

/** The SQL with its plan hints replaced by `pinned`, but for those that are `kept`. */
export function withHints(
  explained: Explained,
  pinned: readonly PlacedHint[],
  dialect: Dialect,
  kept: readonly Hint[] = [],
): string {
  const { sql, statement, hints } = explained;
  const keeps = (hint: Hint): boolean => stays(hint) || kept.includes(hint);
  const brackets = pinned.flatMap(({ demand, text }) =>
    demand?.kind === 'written-join' && demand.join ? [inserting(demand.join.keyword.end, ` ${text}`)] : [],
  );
  const fresh = pinned.filter(goesInComment);

  // Most engines read one comment in a place, so what stays moves into the new one.
  const rewritten = [...groupBy(hints, ({ comment }) => comment)].filter(
    ([comment, inside]) => comment && (fresh.length > 0 || !inside.every(keeps)),
  );
  const rewrittenComments = new Set(rewritten.map(([comment]) => comment));
  const moved = hintsInForce(explained, dialect).filter((hint) => keeps(hint) && rewrittenComments.has(hint.comment));
  const removed = [
    ...rewritten.flatMap(([comment]) => comment ?? []),
    ...hints.filter((hint) => !hint.comment && !keeps(hint)),
  ];

  const main = fresh.find(({ block }) => block)?.block ?? mainBlock(statement);
  const homeOf = ({ block, demand }: PlacedHint): Block | undefined =>
    dialect.commentPlace === 'after-keyword' && demand?.kind !== 'setting' ? (block ?? main) : main;
  const comments = Array.from(groupBy([...fresh, ...moved], homeOf), ([block, inside]): Edit => {
    const comment = commentOf(inside, dialect);
    const afterKeyword = dialect.commentPlace === 'after-keyword' && block;
    return afterKeyword ? inserting(block.keyword.end, ` ${comment}`) : inserting(statement.start, `${comment}\n`);
  });
  return applyEdits(sql, [...comments, ...brackets, ...removed.map((span) => removing(sql, span))]);
}
