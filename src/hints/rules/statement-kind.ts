import { insertSource } from '../../sql/structure.js';
import { type Demand, variablesSetBy } from '../demands.js';
import { fixOf, inserting, removing } from '../edits.js';
import { type Hint, ignored, invalid, type Objection } from '../hint.js';
import { eachHint, type Rule } from './rule.js';

export const insertOrSelectHinted: Rule = (hints, context) => {
  const onInsert = hints.find(({ block }) => block?.keyword.key === 'insert');
  const source = onInsert?.block && insertSource(onInsert.block);
  const second = source && hints.find(({ block }) => block === source)?.comment;
  if (!onInsert?.comment || !second) return [];
  const moved = inserting(
    onInsert.comment.body.end,
    ` ${context.sql.slice(second.body.start, second.body.end).trim()} `,
  );
  const fix = fixOf('put all the hints after INSERT', [moved, removing(context.sql, second)], 'safe');
  const objection = invalid('statement-rejected', 'hints after both INSERT and SELECT make the statement fail', {
    fix,
  });
  return eachHint(() => objection)(hints, context);
};

export const userVariablesAreNew: Rule = eachHint(({ demand }, { statement, session }) => {
  const variables = variablesSetBy(demand);
  if (variables.length > 0 && statement?.view?.materialized) {
    return invalid('statement-rejected', 'a materialized view rejects SET_USER_VARIABLE');
  }
  const taken = variables.find((name) => session.settings.has(name));
  return taken ? invalid('statement-rejected', `an earlier statement has set ${taken} already`) : undefined;
});

/** The planner gets the text of PREPARE, and never that of EXECUTE. */
export const notOnExecute: Rule = eachHint(({ comment }, { statement }) =>
  comment && statement?.relations.length === 0 && statement.tokens.some(({ key }) => key === 'execute')
    ? ignored('misplaced-hint', 'a prepared statement takes its hints from PREPARE, not from EXECUTE')
    : undefined,
);

/** To a version that lacks it, such a hint is an unknown keyword, which ends the reading. */
export function endsReading(test: (demand: Demand) => boolean): Rule {
  return (hints) => {
    const at = hints.findIndex(({ demand }) => demand && test(demand));
    const objection = ignored('after-syntax-error', `nothing after ${hints[at]?.keyword} is read`);
    return at < 0 ? [] : hints.slice(at + 1).map((hint) => [hint, objection]);
  };
}

/** Holds one objection against all the hints that `test` picks. */
export function against(test: (demand: Demand, hint: Hint) => boolean, objection: Objection): Rule {
  return eachHint((hint) => (hint.demand && test(hint.demand, hint) ? objection : undefined));
}

export function needsVersion(version: string, what: string, test: (demand: Demand) => boolean): Rule {
  return against(test, ignored('needs-newer-version', `${what} need version ${version} or later`));
}
