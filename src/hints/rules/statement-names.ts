import { groupBy, lazy, memoize, sole } from '../../collections.js';
import { isExpression, isPulledUp, levelOf } from '../../sql/structure.js';
import type { Block, Named, Relation } from '../../sql/types.js';
import { listed } from '../../words.js';
import { addressesJoin, relationsNamedBy } from '../demands.js';
import { type Force, type Hint, ignored, invalid, type Objection } from '../hint.js';
import { IN_SUBQUERY_NAME, VALUES_NAME } from '../naming.js';
import { missesAmong, renaming } from './near-names.js';
import { eachHint, type Rule, type RuleContext } from './rule.js';

/** Without a plan, any table may be a view or have partitions, and so bring names of its own. */
export const namesInStatement: Rule = (hints, context) => {
  const { statement, planRelations, language } = context;
  const relations = statement?.relations ?? planRelations;
  if (!relations) return [];
  const known = new Set([...relations, ...(planRelations ?? [])].map(({ name }) => name));
  if (statement) known.add(IN_SUBQUERY_NAME).add(VALUES_NAME);
  const planTables = statement && planRelations ? planRelations.filter(({ table }) => table) : [];
  const explainer = lazy(() => missesAmong([...relations, ...planTables]));
  return eachHint((hint) => {
    const unknown = hint.names.filter(({ text }) => !known.has(text));
    if (unknown.length === 0) return undefined;
    const misses = new Map(unknown.map((word) => [word, explainer()(word.text)]));
    const telling = [...misses.values()].find(({ isSlip }) => isSlip) ?? [...misses.values()][0];
    if (!telling) return undefined;
    const fix = renaming(hint, misses, language.quote);
    const { code, message } = telling.cause;
    if (planRelations && (statement || telling.isSlip)) return ignored(code, message, { fix });
    if (!telling.isSlip) {
      return ignored(code, `${message}; only a view or a partition can supply it`, { fix, force: 'possible' });
    }
    const namesNothing = code === 'comma-in-name' || code === 'qualified-name';
    return ignored(code, message, { fix, force: namesNothing ? 'certain' : 'likely' });
  })(hints, context);
};

export const noRepeatedName: Rule = eachHint((hint, { statement }) => {
  if (!addressesJoin(hint.demand)) return undefined;
  const repeated = [...groupBy(hint.names, ({ text }) => text).values()].find((words) => words.length > 1);
  if (!repeated) return undefined;
  // With nothing to join, the hint is never looked at.
  const object = statement?.relations.length === 1 ? ignored : invalid;
  return object('repeated-name', `"${repeated[0].text}" stands twice in the hint`);
});

type NameCheck = (
  hint: Hint,
  candidates: readonly (readonly Relation[])[],
  context: RuleContext,
) => Objection | undefined;

/** Checks the hints all of whose names are in the SQL, with the relations that go by each name. */
function onNamedRelations(check: NameCheck): Rule {
  return (hints, context) => {
    const byName = context.statement?.named;
    return eachHint((hint) => {
      const candidates = relationsNamedBy(hint.demand).map((name) => byName?.get(name) ?? []);
      return candidates.length > 0 && candidates.every(({ length }) => length > 0)
        ? check(hint, candidates, context)
        : undefined;
    })(hints, context);
  };
}

export const namesAreAddressable: Rule = onNamedRelations((hint, candidates, { planRelations, language }) => {
  const isJoinHint = addressesJoin(hint.demand);
  const misfit = candidates.find((relations) =>
    relations.every((one) => (isJoinHint ? isPulledUp(one) : one.query !== undefined)),
  )?.[0];
  if (!misfit || planRelations?.some(({ name }) => name === misfit.name)) return undefined;
  const inner = misfit.query?.blocks.flatMap(({ relations }) => relations.map(({ name }) => name)) ?? [];
  const what = misfit.cte ? 'CTE' : 'subquery';
  const problem = isJoinHint
    ? `the ${what} "${misfit.name}" is merged into the query around it`
    : `"${misfit.name}" is a ${what}, not a table`;
  const force: Force = isJoinHint ? 'likely' : 'certain';
  const word = hint.names.find(({ text }) => text === misfit.name);
  const meant = sole(inner);
  const fix =
    word && meant ? renaming(hint, new Map([[word, { meant, safety: 'suggested' }]]), language.quote) : undefined;
  const message = inner.length > 0 ? `${problem}; name ${listed(inner)} instead` : problem;
  return ignored('not-a-table', message, { force, fix });
});

export const namesOnOneLevel: Rule = (hints, context) => {
  const level = memoize((block: Block) => levelOf(block));
  const inPlan = lazy(() => context.planRelations && groupBy(context.planRelations, ({ name }) => name));
  return onNamedRelations((hint, candidates) => {
    if (!addressesJoin(hint.demand)) return undefined;
    const byLevel = candidates.map((relations) => groupBy(relations, ({ block }) => level(block)));
    const shared = [...(byLevel[0]?.keys() ?? [])].filter((one) => byLevel.every((levels) => levels.has(one)));
    if (shared.length === 0) {
      const names = listed(relationsNamedBy(hint.demand));
      const message = `${names} stand on different query levels, which are planned apart`;
      const isSure = candidates.every((relations) => hasNoNamesake(relations, inPlan()));
      return ignored('name-out-of-scope', message, { force: isSure ? 'certain' : 'likely' });
    }
    const twins = byLevel
      .map((levels) => levels.get(shared[0] as Block)?.filter(({ block }) => !isExpression(block.query)) ?? [])
      .find(({ length }) => length > 1);
    if (!twins || shared.length > 1) return undefined;
    return invalid(
      'ambiguous-name',
      `two relations on this query level are called "${twins[0]?.name}"; give one an alias`,
    );
  })(hints, context);
};

/** A view, or a CTE that is copied, can bring one more relation of the name. Only a plan rules that out. */
function hasNoNamesake(
  relations: readonly Relation[],
  inPlan: ReadonlyMap<string, readonly Named[]> | undefined,
): boolean {
  return inPlan !== undefined && (inPlan.get(relations[0]?.name ?? '')?.length ?? 0) <= relations.length;
}
