import { groupBy } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import type { Demand } from '../hints/demands.js';
import { readLooseHints } from '../hints/find.js';
import type { Hint, Objection } from '../hints/hint.js';
import { applyRules } from '../hints/rules/rule.js';
import { NEW_SESSION } from '../hints/session.js';
import type { BoundPlan } from '../load/bound-plan.js';
import type { Block } from '../sql/types.js';
import { kindOf } from '../verify/kinds/index.js';
import type { Outcome } from '../verify/outcome.js';
import { type Request, requestsFor } from './requests.js';

/** A hint that the engine reads and that the plan bears out. */
export interface Pinned {
  readonly hint: Hint & { readonly demand: Demand };
  readonly outcome: Outcome;
  /** What the plan to get away from has of it. */
  readonly against?: Outcome;
}

/** A name with one of these would end the comment, or open another, and the rest of it would run as SQL. */
const COMMENT_MARKS = /\/\*|\*\/|--/;

/** The hints that ask for a plan, each checked by the rules and judged on that plan as `verify` would. */
export function hintsFor(view: BoundPlan, dialect: Dialect, from?: BoundPlan): Pinned[] {
  const judge = (on: BoundPlan, demand: Demand, block: Block | undefined): Outcome =>
    kindOf(demand).judge(demand, { view: on, dialect, statement: on.statement, block, demands: [] });
  const candidates = requestsFor(view, dialect).flatMap((request) =>
    request.onlyAgainst && !from ? [] : written(request, dialect),
  );
  // A name that occurs twice asks twice, and a join has several words to choose from.
  const choices = groupBy(
    candidates,
    ({ hint: { demand, block, text } }) => (demand.kind === 'written-join' && demand.join) || `${block?.start} ${text}`,
  );
  const holding = [...choices.values()].flatMap((options) => {
    for (const { hint, onlyAgainst } of options[0].hint.demand.kind === 'written-join'
      ? options
      : options.slice(0, 1)) {
      const outcome = judge(view, hint.demand, hint.block);
      if (outcome.status !== 'holds') continue;
      const against = from && judge(from, hint.demand, hint.block);
      return onlyAgainst && against?.status !== 'fails' ? [] : [{ hint, outcome, against }];
    }
    return [];
  });
  return withoutConflicts(holding, view, dialect);
}

/** A demand's text in the dialect. Without its statement, a bracket comes with the join's right side. */
export function printDemand(demand: Demand, { language }: Dialect): string | undefined {
  const text = language.print(demand);
  const right = demand.kind === 'written-join' ? demand.right?.map(language.quote) : undefined;
  const whole =
    text !== undefined && right ? `JOIN ${text} ${right.length > 1 ? `(${right.join(', ')})` : right[0]}` : text;
  return whole === undefined || COMMENT_MARKS.test(whole) ? undefined : whole;
}

/** Reading the text back shows what the engine will make of it. */
function written(
  { demand, block, onlyAgainst }: Request,
  dialect: Dialect,
): (Pick<Pinned, 'hint'> & Pick<Request, 'onlyAgainst'>)[] {
  const text = printDemand(demand, dialect);
  const [hint] = text === undefined ? [] : readLooseHints(text, dialect.language);
  if (!hint?.demand) return [];
  const onJoin = hint.demand.kind === 'written-join' &&
    demand.kind === 'written-join' && { ...hint.demand, join: demand.join };
  return [{ hint: { ...hint, block, demand: onJoin || hint.demand }, onlyAgainst }];
}

/** Where two hints cancel each other, dropping the one that is an error saves the other. */
function withoutConflicts(
  pinned: readonly Pinned[],
  { statement, binder }: BoundPlan,
  { rules, language }: Dialect,
): Pinned[] {
  const context = { sql: '', statement, session: NEW_SESSION, language, planRelations: binder.planRelations() };
  const without = (candidates: readonly Pinned[], counts: (objection: Objection) => boolean): Pinned[] => {
    const objections = applyRules(
      rules,
      candidates.map(({ hint }) => hint),
      context,
    );
    return candidates.filter(({ hint }) => !objections.get(hint)?.some((one) => one.force !== 'risk' && counts(one)));
  };
  return without(
    without(pinned, ({ verdict }) => verdict === 'invalid'),
    () => true,
  );
}
