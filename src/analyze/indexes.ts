import { sole } from '../collections.js';
import type { BoundPlan } from '../load/bound-plan.js';
import type { Leaf } from '../plan/skeleton.js';

/** A column that is compared as it is, but for a cast that changes nothing: `(status)::text = …`. */
const BARE_COLUMN = /^\(*(?:[\w"]+\.)?"?(?<column>\w+)"?\)?(?:::text)? (?:=|[<>]=?) /;

/** An index of the catalog that starts with the column of a scan's only filter, and so finds just the rows it keeps. */
export function fittingIndex(leaf: Leaf, view: BoundPlan): string | undefined {
  const scan = sole(leaf.scans);
  const table = sole(view.catalog?.relations.get(scan?.table ?? '') ?? []);
  if (!scan || !table || table.kind === 'view') return undefined;
  const column = BARE_COLUMN.exec(sole(view.conditions(scan).filters) ?? '')?.groups?.column;
  return table.indexes.find(({ keys, partial }) => !partial && keys[0] === column)?.name;
}
