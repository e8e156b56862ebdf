// A rule judges a fix by its own hint. Whether it is safe also depends on the rest of the statement.
import { groupBy } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import { applyWhatFits } from '../hints/edits.js';
import { isFatal, type Objection } from '../hints/hint.js';
import { applyRules, type RuleContext } from '../hints/rules/rule.js';
import { readScript } from '../hints/script.js';
import type { Fix } from '../hints/types.js';
import { DIRECTIVE } from '../sql/lexer.js';

/** A comment by which sqlc, HugSQL, goose, dbmate or Liquibase cuts a file into statements. */
const ANNOTATION = /--[ \t]*(?:name:|:name\b|\+goose\b|\+migrate\b|migrate:|changeset\b|liquibase\b)/i;

interface ReviewedHint {
  readonly text: string;
  readonly fails: boolean;
  /** Why the engine may reject it. */
  readonly rejection?: Objection;
}

/** Takes `safe` from the fixes that could do harm in this statement. `objections` are all that its hints have. */
export function safetyIn(context: RuleContext, dialect: Dialect, objections: readonly Objection[]): (fix: Fix) => Fix {
  const safe = objections.flatMap(({ fix }) => (fix?.safe && staysInItsPart(fix, context.sql) ? [fix] : []));
  const harmless = new Set(safe.length > 0 && doesHarm(safe, context, dialect) ? [] : safe);
  return (fix) => (harmless.has(fix) ? fix : { ...fix, safe: false });
}

/** Beyond a template's condition or a tool's annotation, a hint would be sent with other text. */
function staysInItsPart({ edits }: Fix, sql: string): boolean {
  const offsets = edits.flatMap(({ start, end }) => [start, end]).sort((one, other) => one - other);
  const crossed = sql.slice(offsets[0] ?? 0, offsets.at(-1) ?? 0);
  return !DIRECTIVE.test(crossed) && !ANNOTATION.test(crossed);
}

/** A hint that starts to be read can displace one that works, or make the engine reject the statement. */
function doesHarm(fixes: readonly Fix[], context: RuleContext, dialect: Dialect): boolean {
  const { start = 0, end } = context.statement ?? {};
  const sql = context.sql.slice(start, end);
  const shifted = fixes.map((fix) => ({
    ...fix,
    edits: fix.edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start })),
  }));
  const before = reviewed(sql, context, dialect);
  const after = reviewed(applyWhatFits(sql, shifted).sql, context, dialect);
  const byText = groupBy(after, ({ text }) => text);
  const displaces = before.some(({ text, fails }) => !fails && byText.get(text)?.every((hint) => hint.fails));
  const wasAccepted = before.every(({ rejection }) => !rejection);
  return displaces || (wasAccepted && after.some(({ rejection }) => rejection && !rejection.fix?.safe));
}

function reviewed(sql: string, context: RuleContext, dialect: Dialect): ReviewedHint[] {
  return readScript(sql, dialect).flatMap(({ statement, hints }) =>
    Array.from(applyRules(dialect.rules, hints, { ...context, sql, statement }), ([{ text }, objections]) => ({
      text,
      fails: objections.some(isFatal),
      rejection: objections.find(({ verdict, force }) => verdict === 'invalid' && force !== 'risk'),
    })),
  );
}
