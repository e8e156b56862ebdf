import { groupBy } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import { relationsNamedBy } from '../hints/demands.js';
import type { Hint } from '../hints/hint.js';
import { type HintedStatement, readScript } from '../hints/script.js';
import { isQuery } from '../load/statement.js';

/**
 * Reads statements that reached the server as one string. pg_hint_plan searches that string as a whole: an earlier
 * statement can hide a comment from it, and the one comment that it reads applies to every statement.
 */
export function readSentTogether(sql: string, dialect: Dialect): HintedStatement[] {
  const script = readScript(sql, dialect);
  if (script.length < 2 || dialect.commentPlace !== 'statement-start') return script;
  const first = script.findIndex(({ hints }) => hints.length > 0);
  const queries = script.slice(first).filter(isQuery);
  const meantFor = groupBy(
    script[first]?.hints ?? [],
    (hint) => queries.find((query) => isNamedBy(hint, query)) ?? queries[0],
  );
  return script.map((one, index) => ({
    ...one,
    hints: [...(meantFor.get(one) ?? []), ...(index === first ? [] : one.hints)],
    statement: { ...one.statement, sentFrom: 0 },
  }));
}

function isNamedBy({ demand }: Hint, { statement }: HintedStatement): boolean {
  return relationsNamedBy(demand).every((name) => statement.named.has(name));
}

/** The statement's text, from its first hint comment on where that stands ahead of it. */
export function textWithHints(sql: string, { statement, hints }: HintedStatement): string {
  return sql.slice(Math.min(statement.start, hints[0]?.comment?.start ?? statement.start), statement.end);
}
