import type { DialectName, Plan } from '../plan/types.js';
import { readOne } from './captures.js';
import { asPlanOf, enginesOf } from './index.js';

/** Reads one EXPLAIN output, in any client's framing, into a tree. */
export function parsePlan(text: string, options: { readonly dialect?: DialectName } = {}): Plan {
  const after = readOne('plan', text);
  return asPlanOf(enginesOf({ after }, options)[0], after);
}
