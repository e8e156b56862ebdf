import type { DialectName } from '../../src/index.js';
import { fixFile } from '../../src/lint/fix.js';
import { lintFile } from '../../src/lint/index.js';
import { openSqlFiles } from '../../src/statements/index.js';

const POSTGRES: { dialect: DialectName; engineVersion?: number } = { dialect: 'postgres', engineVersion: 15 };

/** Each hint as `text cause`, and then each warning's code. A hint's position must be where its text stands. */
export async function linted(name: string, text: string, options = POSTGRES) {
  const [{ read }] = await openSqlFiles({ name, text });
  const { hints, warnings } = lintFile(read, { sql: text, ...options });
  const lines = text.split('\n');
  const shown = hints.map(({ text, cause, position: { line, column } }) => {
    const isThere = lines[line - 1].startsWith(/^\W?\w*/.exec(text)[0], column - 1);
    return `${text} ${cause?.code ?? 'ok'}${isThere ? '' : ` at ${line}:${column}`}`;
  });
  return [...shown, ...warnings.map(({ code }) => code)];
}

export async function fixed(name: string, text: string, options = POSTGRES) {
  const [{ read }] = await openSqlFiles({ name, text });
  return fixFile(read, { sql: text, ...options }).sql;
}
