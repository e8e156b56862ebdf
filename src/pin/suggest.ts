import { lazy, unique } from '../collections.js';
import type { Dialect } from '../dialects/index.js';
import type { Demand } from '../hints/demands.js';
import type { BoundPlan } from '../load/bound-plan.js';
import type { Join, Leaf } from '../plan/skeleton.js';
import type { JoinMethod, ScanMethod } from '../plan/types.js';
import { bracketOn, orderOf } from './requests.js';
import { type JoinRun, runsOf, withSidesSwapped } from './runs.js';
import { acceptedHints, printDemand, writeHint } from './writing.js';

/** A change to a plan that a finding recommends. `movement` is about the join's inner side. */
export type SuggestedChange =
  | { readonly kind: 'swap-sides'; readonly join: Join }
  | { readonly kind: 'join-method'; readonly join: Join; readonly method: JoinMethod }
  | { readonly kind: 'movement'; readonly join: Join; readonly movement: 'broadcast' | 'shuffle' }
  | { readonly kind: 'runtime-filter'; readonly join: Join }
  | { readonly kind: 'rows'; readonly join: Join; readonly rows: number }
  | { readonly kind: 'scan'; readonly leaf: Leaf; readonly method: ScanMethod };

type ScanWish = Extract<SuggestedChange, { kind: 'scan' }>;

/** Turns a wish into a hint in the engine's syntax; undefined where it has none, or the names are not sure. */
export function hintSuggester(dialect: Dialect, view: BoundPlan): (wish: SuggestedChange) => string | undefined {
  const runs = lazy(
    () => new Map(runsOf(view, dialect).flatMap((run) => run.steps.map(({ join }) => [join, run] as const))),
  );
  return (wish) => {
    const run = wish.kind === 'scan' ? undefined : runs().get(wish.join);
    const demands = wish.kind === 'scan' ? [scanDemand(wish, view)] : joinDemands(wish, run, dialect, view);
    const accepted = demands.find((demand) => {
      const hint = writeHint(demand, run?.block, dialect);
      return hint !== undefined && acceptedHints([hint], view, dialect).length > 0;
    });
    return accepted && printDemand(accepted, dialect);
  };
}

function scanDemand({ leaf, method }: ScanWish, view: BoundPlan): Demand {
  return { kind: 'scan', relation: view.nameOf(leaf), method, negated: false, indexes: [], regexp: false };
}

/** The ways to ask for it, the best first. */
function joinDemands(
  wish: Exclude<SuggestedChange, ScanWish>,
  run: JoinRun | undefined,
  dialect: Dialect,
  view: BoundPlan,
): Demand[] {
  const step = run?.steps.find(({ join }) => join === wish.join);
  if (!run || !step || unique(run.relations).length < run.relations.length) return [];
  const relations = run.relations.slice(step.from, step.to);
  const [outer, inner] = wish.join.inputs;
  switch (wish.kind) {
    case 'swap-sides': {
      const inOrder = orderOf(withSidesSwapped(run, wish.join), dialect, () => undefined);
      // Any bracket fixes the sides, and a shuffle is possible whichever way round they are.
      return [
        inOrder,
        bracketOn(
          outer,
          dialect.wishes.find(({ word }) => word === 'shuffle'),
          view,
        ),
      ];
    }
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
