import type { Dialect } from '../dialects/index.js';
import type { Join, Leaf } from '../plan/skeleton.js';
import type { JoinMethod, ScanMethod } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';

/** A change to a plan that a finding recommends. `movement` is about the join's inner side. */
export type Wish =
  | { readonly kind: 'swap-sides'; readonly join: Join }
  | { readonly kind: 'join-method'; readonly join: Join; readonly method: JoinMethod }
  | { readonly kind: 'movement'; readonly join: Join; readonly movement: 'broadcast' | 'shuffle' }
  | { readonly kind: 'runtime-filter'; readonly join: Join }
  | { readonly kind: 'rows'; readonly join: Join; readonly rows: number }
  | { readonly kind: 'scan'; readonly leaf: Leaf; readonly method: ScanMethod };

export function suggestHint(_dialect: Dialect, _view: PlanView, _wish: Wish): string | undefined {
  return undefined;
}
