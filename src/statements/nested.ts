import type { Dialect } from '../dialects/index.js';
import { type Span, tokenize } from '../sql/lexer.js';
import type { Comment } from '../sql/types.js';
import { assemble } from './assembly.js';
import { variantsOfHintRows } from './hint-table.js';
import { markersIn } from './markers.js';
import { isReadable, routineIn, variantsOfRoutine } from './routines/index.js';
import { opensStatement, piecesOfSqlString } from './strings.js';
import type { FoundStatement, SqlVariant } from './types.js';

/** The hinted SQL inside a statement's strings: a routine's body, or rows of the hint table. They make one query. */
export function nestedIn(outer: SqlVariant, dialect: Dialect, comments: readonly Comment[]): FoundStatement[] {
  if (!dialect.sql.dollarQuotes) return [];
  const routine = routineIn(outer.hinted.statement);
  const all = routine ? variantsOfRoutine(routine, outer, dialect) : variantsOfHintRows(outer, dialect);
  const variants = all.filter(({ hinted }) => hinted.hints.length > 0);
  const [first] = variants;
  if (!first) return [];
  const { start } = first.spanInFile(first.hinted.hints[0] as Span);
  const inBody = tokenize(routine?.body?.text.slice(1).replace(/^\w*\$/, '') ?? '', dialect.sql)
    .filter(({ type }) => type === 'comment')
    .map(({ text }) => ({ text, start, end: start }));
  return [
    { name: routine?.name ?? 'hint_plan.hints', isNested: true, start, comments: [...comments, ...inBody], variants },
  ];
}

/** The markers in those of a statement's strings that are SQL, or code in a language that is not read. */
export function markersInStrings({ sql, hinted: { statement }, spanInFile }: SqlVariant, dialect: Dialect): Span[] {
  return statement.tokens.flatMap((token) => {
    const markers = token.type === 'string' ? markersIn(token.text, token.start) : [];
    if (markers.length === 0) return [];
    const routine = routineIn(statement);
    const isUnread = routine
      ? !isReadable(routine)
      : opensStatement(tokenize(assemble(piecesOfSqlString(sql, token)).sql, dialect.sql));
    return isUnread ? markers.map(spanInFile) : [];
  });
}

/** A statement's own comments, with their spans in the file. */
export function commentsOf({ hinted, spanInFile }: SqlVariant): Comment[] {
  return hinted.statement.comments.map((comment) => ({ text: comment.text, ...spanInFile(comment) }));
}

/** As sqlc, yesql and aiosql name a statement. */
export function nameIn(comments: readonly Comment[]): string | undefined {
  return comments
    .map(({ text }) => /^(?:--|\/\*)\s*name\s*:\s*(?<name>[\p{L}\w-]+)/u.exec(text)?.groups?.name)
    .find(Boolean);
}
