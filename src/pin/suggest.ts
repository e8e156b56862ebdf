import { lazy } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import type { Demand } from '../hints/demands.js';
import type { BoundPlan } from '../load/bound-plan.js';
import type { Join, Leaf } from '../plan/skeleton.js';
import type { JoinMethod, ScanMethod } from '../plan/types.js';
import { bracketOn, orderOf } from './requests.js';
import { type Run, runsOf, withSidesSwapped } from './runs.js';
import { printDemand } from './select.js';

/** A change to a plan that a finding recommends. `movement` is about the join's inner side. */
export type Wish =
  | { readonly kind: 'swap-sides'; readonly join: Join }
  | { readonly kind: 'join-method'; readonly join: Join; readonly method: JoinMethod }
  | { readonly kind: 'movement'; readonly join: Join; readonly movement: 'broadcast' | 'shuffle' }
  | { readonly kind: 'runtime-filter'; readonly join: Join }
  | { readonly kind: 'rows'; readonly join: Join; readonly rows: number }
  | { readonly kind: 'scan'; readonly leaf: Leaf; readonly method: ScanMethod };

/** Turns a wish into a hint in the engine's syntax; undefined where it has none, or the relations have no names. */
export function hintSuggester(dialect: Dialect, view: BoundPlan): (wish: Wish) => string | undefined {
  const runs = lazy(
    () => new Map(runsOf(view, dialect).flatMap((run) => run.steps.map(({ join }) => [join, run] as const))),
  );
  return (wish) => {
    const demands = demandsFor(wish, wish.kind === 'scan' ? undefined : runs().get(wish.join), dialect, view);
    return demands.map((demand) => printDemand(demand, dialect)).find((text) => text !== undefined);
  };
}

/** The ways to ask for it, the best first. */
function demandsFor(wish: Wish, run: Run | undefined, dialect: Dialect, view: BoundPlan): Demand[] {
  if (wish.kind === 'scan') {
    return [
      {
        kind: 'scan',
        relation: view.nameOf(wish.leaf),
        method: wish.method,
        negated: false,
        indexes: [],
        regexp: false,
      },
    ];
  }
  const step = run?.steps.find(({ join }) => join === wish.join);
  if (!run || !step) return [];
  const relations = run.relations.slice(step.from, step.to);
  const [outer, inner] = wish.join.inputs;
  switch (wish.kind) {
    case 'swap-sides':
      return [orderOf(withSidesSwapped(run, wish.join), dialect, () => undefined), bracketOn(outer, undefined, view)];
    case 'join-method':
      return [{ kind: 'join-method', method: wish.method, negated: false, relations }];
    case 'runtime-filter':
      return [{ kind: 'runtime-filter', relations }];
    case 'rows':
      return [{ kind: 'rows', operator: '#', value: Math.max(1, Math.round(wish.rows)), relations }];
    case 'movement': {
      const word = dialect.wishes.find((one) => one.word === wish.movement);
      const moved = run.relations.slice(step.middle, step.to);
      if (!word)
        return [{ kind: 'movement', movement: 'broadcast', negated: wish.movement !== 'broadcast', relations: moved }];
      const inOrder = orderOf(run, dialect, (join) => (join === wish.join ? word : undefined));
      return moved.length > 1 ? [inOrder, bracketOn(inner, word, view)] : [bracketOn(inner, word, view)];
    }
  }
}
