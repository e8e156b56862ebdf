import { HintcheckError } from '../../errors.js';
import { applyEdits, replacing } from '../../hints/edits.js';
import { MYSQL_SYNTAX, type Token, tokenize } from '../../sql/lexer.js';

/** Outside a string, each of these may open a string or a comment for one lexer and not for another. */
const DISPUTED = /['"`#$;]|.\/\*/s;

/**
 * Doris and StarRocks run every statement of a text, whatever the client asked for at login. So a semicolon is sent
 * only inside a string, and only where no reading of the text before it could put it outside.
 */
export function asOneStatement(sql: string): string {
  if (!sql.includes(';')) return sql;
  const comments = tokenize(sql, MYSQL_SYNTAX).filter(({ type }) => type === 'comment');
  const text = applyEdits(
    sql,
    comments.map((comment) => replacing(comment, isHint(comment) ? comment.text : ' ')),
  );
  const head = text.slice(0, text.lastIndexOf(';') + 1);
  const unquoted = tokenize(head, MYSQL_SYNTAX).filter(({ type }) => type !== 'string' && type !== 'quoted');
  if (!head.includes('\\') && !unquoted.some((token) => DISPUTED.test(token.text))) return text;
  throw new HintcheckError(
    'unsafe-statement',
    'the server could take a semicolon in this statement for its end, given the escapes or quotes before it; write it as char(59)',
  );
}

function isHint({ text }: Token): boolean {
  return text.startsWith('/*+');
}
