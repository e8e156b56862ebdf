import { POSTGRES_SYNTAX, tokenize } from '../sql/lexer.js';
import { markersIn } from './markers.js';
import { readScriptFile } from './script.js';
import { opensStatement } from './strings.js';
import type { FileSql } from './types.js';

/** Enough to get past the comments at a file's start. */
const HEAD_LENGTH = 20_000;

/** A file of an unknown kind is SQL if it starts as SQL does. Otherwise its hints cannot be read, and are reported. */
export function readOtherFile(text: string): FileSql {
  return opensStatement(tokenize(text.slice(0, HEAD_LENGTH), POSTGRES_SYNTAX))
    ? readScriptFile(text)
    : unreadFile(text);
}

export function unreadFile(text: string): FileSql {
  return { sql: '', contents: () => ({ statements: [], markers: markersIn(text) }) };
}
