import type { Dialect } from '../dialects/index.js';
import { type HintedStatement, readScript } from '../hints/script.js';
import { isQuery } from '../load/statement.js';
import { tokenize } from '../sql/lexer.js';
import type { Comment } from '../sql/types.js';
import type { FileSql, FoundStatement } from './types.js';

/** As sqlc, yesql and aiosql name a statement. */
const NAME_COMMENT = /^(?:--|\/\*)\s*name\s*:\s*(?<name>[\p{L}\w-]+)/u;

export function readScriptFile(sql: string): FileSql {
  return { isScript: true, statements: (dialect) => statementsOfScript(sql, dialect) };
}

function statementsOfScript(sql: string, dialect: Dialect): FoundStatement[] {
  const script = readScript(sql, dialect);
  const comments = commentsByStatement(sql, script, dialect);
  return script.flatMap((hinted, index) => {
    if (hinted.hints.length === 0 && !isQuery(hinted)) return [];
    const own = comments[index] ?? [];
    const variant: FoundStatement['plannable'] = { sql, hinted, spanInFile: (span) => span, fixInFile: (fix) => fix };
    return {
      name: own.map(({ text }) => NAME_COMMENT.exec(text)?.groups?.name).find(Boolean),
      start: (hinted.hints[0] ?? hinted.statement.tokens[0] ?? hinted.statement).start,
      comments: own,
      variants: [variant],
      plannable: variant,
    };
  });
}

/** A comment after a semicolon is about the statement before it, on that line or at the end of the file. */
function commentsByStatement(sql: string, script: readonly HintedStatement[], dialect: Dialect): Comment[][] {
  const owned = script.map((): Comment[] => []);
  for (const [index, { statement }] of script.entries()) {
    const previous = script[index - 1]?.statement;
    for (const comment of statement.comments) {
      const trails = previous && !comment.follows && !/[\r\n]/.test(sql.slice(previous.end, comment.start));
      owned[trails ? index - 1 : index]?.push(comment);
    }
  }
  const end = script.at(-1)?.statement.end ?? 0;
  for (const { type, text, start } of tokenize(sql.slice(end), dialect.sql)) {
    if (type === 'comment') owned.at(-1)?.push({ text, start: end + start, end: end + start + text.length });
  }
  return owned;
}
