import { insertSource } from '../../sql/structure.js';
import type { Demand } from '../demands.js';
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

export const noUserVariableInMaterializedView: Rule = eachHint(({ keyword }, { statement }) =>
  statement?.view?.materialized && keyword.toUpperCase() === 'SET_USER_VARIABLE'
    ? invalid('statement-rejected', 'a materialized view rejects SET_USER_VARIABLE')
    : undefined,
);

/** Holds one objection against all the hints that `test` picks. */
export function against(test: (demand: Demand, hint: Hint) => boolean, objection: Objection): Rule {
  return eachHint((hint) => (hint.demand && test(hint.demand, hint) ? objection : undefined));
}

export function needsVersion(version: string, what: string, test: (demand: Demand) => boolean): Rule {
  return against(test, ignored('needs-newer-version', `${what} need version ${version} or later`));
}
