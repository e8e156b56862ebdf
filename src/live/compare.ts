import { changesBetweenPlans } from '../diff/changes.js';
import type { Change } from '../diff/types.js';
import { loadPair } from '../load/index.js';
import { sameOperators } from '../plan/walk.js';
import type { Explainer } from './explainer.js';

export interface PlanComparison {
  /** Without lines, as the plans are not kept. */
  readonly changes: readonly Omit<Change, 'lines'>[];
  /** Also in the operators that are no decision, such as a sort. */
  readonly same: boolean;
}

export function comparePlans({ server, query, schema }: Explainer, one: string, other: string): PlanComparison {
  const pair = loadPair({ ...server.identity, sql: query.sql, schema, before: one, after: other });
  const { before = pair.after, after, incomplete } = pair;
  const changes = changesBetweenPlans(before, after).map(({ lines: _, ...change }) => change);
  return { changes, same: !incomplete && changes.length === 0 && sameOperators(before.plan, after.plan) };
}
