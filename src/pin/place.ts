import { groupBy } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import type { Demand } from '../hints/demands.js';
import { applyEdits, inserting, removing } from '../hints/edits.js';
import { type Hint, isFatal } from '../hints/hint.js';
import { applyRules } from '../hints/rules/rule.js';
import type { Edit } from '../hints/types.js';
import type { Explained } from '../load/statement.js';
import { mainBlock } from '../sql/structure.js';
import type { Block } from '../sql/types.js';

/** Hints that set something up, or ask for a rewrite, and do not describe the plan's tree. */
const STAYING: readonly Demand['kind'][] = [
  'setting',
  'invisible',
  'table-access',
  'window',
  'rule',
  'materialized-view',
];

const LONGEST_ONE_LINE_COMMENT = 100;

type PlacedHint = Pick<Hint, 'text' | 'block' | 'demand'>;

/** Objections that go away with the rewriting, as another hint's syntax error does. */
const REMEDIED = ['after-syntax-error', 'second-comment', 'misplaced-hint', 'statement-rejected'];

function commentOf(hints: readonly PlacedHint[], { language }: Dialect): string {
  const texts = hints.map(({ text }) => text);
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

function stays({ demand, flaw }: Hint): boolean {
  return demand ? STAYING.includes(demand.kind) : flaw?.cause.code === 'templated';
}

/** The statement's settings that are in force, and so stay. */
export function standingSettings(explained: Explained, dialect: Dialect): Hint[] {
  const { sql, statement, session, hints } = explained;
  const objections = applyRules(dialect.rules, hints, { sql, statement, session, language: dialect.language });
  const isInForce = (hint: Hint): boolean =>
    !objections.get(hint)?.some((one) => isFatal(one) && !REMEDIED.includes(one.cause.code));
  return hints.filter((hint) => stays(hint) && isInForce(hint));
}

/** The SQL with its plan hints replaced by `pinned`. */
export function withHints(explained: Explained, pinned: readonly PlacedHint[], dialect: Dialect): string {
  const { sql, statement, hints } = explained;
  const brackets = pinned.flatMap(({ demand, text }) =>
    demand?.kind === 'written-join' && demand.join ? [inserting(demand.join.keyword.end, ` ${text}`)] : [],
  );
  const fresh = pinned.filter(goesInComment);

  // Most engines read one comment in a place, so what stays moves into the new one.
  const rewritten = [...groupBy(hints, ({ comment }) => comment)].filter(
    ([comment, inside]) => comment && (fresh.length > 0 || !inside.every(stays)),
  );
  const rewrittenComments = new Set(rewritten.map(([comment]) => comment));
  const moved = standingSettings(explained, dialect).filter(({ comment }) => rewrittenComments.has(comment));
  const removed = [
    ...rewritten.flatMap(([comment]) => comment ?? []),
    ...hints.filter((hint) => !hint.comment && !stays(hint)),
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
