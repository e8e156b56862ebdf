import { sole } from '../../collections.js';
import { mayBeEquated } from '../../sql/equalities.js';
import type { Relation } from '../../sql/types.js';
import { listed } from '../../words.js';
import { relationsNamedBy } from '../demands.js';
import { type Hint, ignored, type Objection } from '../hint.js';
import { eachHint, type Rule, type RuleContext } from './rule.js';

/** The failures that show a plan with other joins than a hint asks for. */
export const OTHER_TREE = ['other-order', 'join-not-formed', 'sides-swapped'] as const;

/** Checks the hints each of whose names stands for one relation. */
export function onRelations(
  check: (hint: Hint, relations: readonly Relation[], context: RuleContext) => Objection | undefined,
): Rule {
  return (hints, context) => {
    const byName = context.statement?.named;
    return eachHint((hint) => {
      const relations = relationsNamedBy(hint.demand).map((name) => sole(byName?.get(name) ?? []));
      return relations.length > 1 && relations.every((one) => one !== undefined)
        ? check(hint, relations, context)
        : undefined;
    })(hints, context);
  };
}

/** `manual` is what the vendor's manual says in favour of such a hint. */
export function needsEquality(manual?: string): Rule {
  return onRelations(({ demand }, relations) => {
    const needsKey =
      demand?.kind === 'runtime-filter' ||
      (demand?.kind === 'join-method' && !demand.negated && demand.method !== 'nested-loop');
    if (!needsKey || relations.length > 2 || mayBeEquated(relations)) return undefined;
    const verb = demand.kind === 'join-method' && demand.method === 'merge' ? 'merge' : 'hash';
    const message = `the join of ${listed(demand.relations)} has no equality to ${verb}`;
    return ignored('no-equality', message, {
      force: 'risk',
      explains: ['other-method', 'join-not-formed', 'no-runtime-filter'],
      manual,
    });
  });
}
