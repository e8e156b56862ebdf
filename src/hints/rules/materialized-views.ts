import { groupBy } from '../../collections.js';
import type { DemandOf } from '../demands.js';
import { dropHint } from '../edits.js';
import { type Hint, invalid, type Objection } from '../hint.js';
import type { Rule } from './rule.js';

interface ViewHint extends DemandOf<'materialized-view'> {
  readonly hint: Hint;
}

/** Doris takes one USE_MV and one NO_USE_MV, which must not name the same view. It rejects all that clash. */
export const consistentViewHints: Rule = function* (hints, { sql }) {
  const all = hints.flatMap((hint) => (hint.demand?.kind === 'materialized-view' ? [{ ...hint.demand, hint }] : []));
  const bySense = groupBy(all, ({ negated }) => negated);
  for (const own of all) {
    const { hint, negated } = own;
    const isRepeated = (bySense.get(negated)?.length ?? 0) > 1;
    const message = isRepeated
      ? `a statement takes one ${hint.keyword}; list all the views in it`
      : contradiction(own, bySense.get(!negated)?.[0]);
    const fix = dropHint(sql, hint);
    const objection = message ? invalid('conflicting-views', message, { fix }) : riskIn(own);
    if (objection) yield [hint, objection];
  }
};

function contradiction({ views }: ViewHint, opposite: ViewHint | undefined): string | undefined {
  const both = views.find(({ name, owner }) => opposite?.views.some((one) => one.name === name && one.owner === owner));
  return both && `${both.name} is both forced and forbidden`;
}

/** Older builds know only rollups: `table.rollup`, and for USE_MV one a table. */
function riskIn({ views, negated }: ViewHint): Objection | undefined {
  const risk = (problem: string): Objection =>
    invalid('wrong-arguments', `older builds ${problem}`, { force: 'risk', explains: ['rewrite-not-applied'] });
  if (views.some(({ owner }) => owner === undefined)) return risk('need each view written as table.view');
  const tables = new Set(views.map(({ owner }) => owner));
  return !negated && tables.size < views.length ? risk('force only one view of a table') : undefined;
}
