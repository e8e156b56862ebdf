import type { Dialect } from '../dialects/index.js';
import { type HintedStatement, readScript } from '../hints/script.js';
import { isQuery } from '../load/statement.js';
import { tokenize } from '../sql/lexer.js';
import type { Comment, Statement } from '../sql/types.js';
import { excerptOf } from './assembly.js';
import { copiedHintRowsIn } from './markers.js';
import { markersInStrings, nameIn, nestedIn } from './nested.js';
import { withLostHints } from './routines/index.js';
import { variantsOfPart } from './strings.js';
import type { FileContents, FileSql, FoundStatement, SqlVariant } from './types.js';

const NOT_PASSED_ON = "a routine's statements get their hints only from a body in quotes";

export function readScriptFile(sql: string): FileSql {
  return { isScript: true, sql, contents: (dialect) => contentsOfScript(sql, dialect) };
}

function contentsOfScript(sql: string, dialect: Dialect): FileContents {
  const script = readScript(sql, dialect);
  const comments = commentsByStatement(sql, script, dialect);
  const variants = script.map(
    (hinted): SqlVariant => ({ sql, hinted, spanInFile: (span) => span, fixInFile: (fix) => fix }),
  );
  let isStoredParsed = false;
  const statements = variants.flatMap((variant, index): FoundStatement[] => {
    const { hints, statement } = variant.hinted;
    const own = comments[index] ?? [];
    isStoredParsed = isStoredParsed ? statement.tokens[0]?.key !== 'end' : opensAtomicBody(statement);
    const nested = nestedIn(variant, dialect, own);
    if (hints.length === 0 && !isQuery(variant.hinted)) return nested;
    const found = { name: nameIn(own), start: (hints[0] ?? statement.tokens[0] ?? statement).start, comments: own };
    const unplanned =
      isStoredParsed || statement.tokens[0]?.key === 'do'
        ? [withLostHints(variant, NOT_PASSED_ON)]
        : macroOf(variant, dialect);
    return [{ ...found, variants: unplanned ?? [variant], plannable: unplanned ? undefined : variant }, ...nested];
  });
  const markers = [...variants.flatMap((variant) => markersInStrings(variant, dialect)), ...copiedHintRowsIn(sql)];
  return { statements, markers };
}

function opensAtomicBody({ tokens }: Statement): boolean {
  return (
    tokens[0]?.key === 'create' && tokens.some(({ key }, at) => key === 'atomic' && tokens[at - 1]?.key === 'begin')
  );
}

/** A Jinja macro that has hints and no query is a part of other statements. */
function macroOf(variant: SqlVariant, dialect: Dialect): SqlVariant[] | undefined {
  const { statement } = variant.hinted;
  return statement.templated && statement.blocks.length === 0 && /\{%-?\s*macro\b/.test(variant.sql)
    ? variantsOfPart(excerptOf(variant, statement), dialect)
    : undefined;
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
