import type { Dialect } from '../dialects/index.js';
import { type Hint, ignored, type Objection } from '../hints/hint.js';
import { readScript } from '../hints/script.js';
import type { Capture } from '../input/types.js';
import { omittedFrom } from './engine-log.js';

const MODULE_MISSING = /(?:unrecognized configuration parameter|could not access file) "[^"]*pg_hint_plan/;

/** Finds the signs, in what the client printed around the plan, that the engine never got a hint. */
export function signsOfUnread(
  { log, echo }: Pick<Capture, 'log' | 'echo'>,
  dialect: Dialect,
): (hint: Hint) => Objection[] {
  const missing = log.entries.length === 0 ? log.messages.find(({ text }) => MODULE_MISSING.test(text)) : undefined;
  const isOmitted = omittedFrom(log, dialect);
  const sent = echo && queryIn(echo.sql, dialect);
  return (hint) => {
    if (log.hintsOff) return [ignored('hints-disabled', log.hintsOff)];
    if (missing) {
      return [ignored('hints-disabled', `the hint module is not loaded: ${missing.text}`, { force: 'likely' })];
    }
    const byTable = hintTableSays(log, hint);
    if (byTable) return [byTable];
    if (isOmitted(hint)) {
      return [ignored('not-in-log', "the engine's log lists the hints that it read, and not this one")];
    }
    if (
      sent === undefined ||
      !hint.demand ||
      (sent + squeezed(log.hintTable?.hints ?? '')).includes(squeezed(hint.text))
    )
      return [];
    const stored = dialect.hintStore?.kind === 'hint-table' && !hint.comment ? 'it comes from the hint table, ' : '';
    const message = `the statement echoed ahead of the plan lacks this hint: ${stored}the client stripped it, or the SQL is another`;
    return [ignored('not-sent', message, { force: 'possible' })];
  };
}

/** A row takes the place of the comment. With neither a row nor a comment, no hint reaches the planner. */
function hintTableSays({ hintTable, entries }: Capture['log'], hint: Hint): Objection | undefined {
  if (!hintTable) return undefined;
  if (hintTable.hints !== undefined) {
    const isStored = squeezed(hintTable.hints).includes(squeezed(hint.text));
    const message = "the log shows that a row of the hint table takes the place of the statement's comment";
    return hint.comment && !isStored ? ignored('overridden', message) : undefined;
  }
  if (hint.comment || entries.length > 0) return undefined;
  return ignored(
    'no-matching-row',
    'the log shows that no row of hint_plan.hints matches the statement, and that no hint was read',
  );
}

/** All of the echo, provided that it holds a query. */
function queryIn(echo: string, dialect: Dialect): string | undefined {
  return readScript(echo, dialect).some(({ statement }) => statement.relations.length > 0) ? squeezed(echo) : undefined;
}

function squeezed(text: string): string {
  return text.replace(/\s/g, '').toLowerCase();
}
