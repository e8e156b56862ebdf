import { HintcheckError, type InputName } from '../errors.js';
import type { Leaf, Skeleton } from '../plan/skeleton.js';
import type { Warning } from '../results.js';
import type { Statement } from '../sql/types.js';
import { listed } from '../words.js';

const PARTITION_SUFFIX = /_(?:[a-z]{0,3}\d|default).*$/;
const VIEW_NAME = /(?:^|_)mv|mv(?:_|\d|$)/;

function stemOf(table: string): string {
  return table.toLowerCase().replace(PARTITION_SUFFIX, '');
}

function tablesIn(leaves: readonly Leaf[]): Set<string> {
  return new Set(leaves.flatMap(({ scans }) => scans.flatMap(({ table }) => table ?? [])));
}

function shareAny(one: Iterable<string>, other: Iterable<string>): boolean {
  const stems = new Set(Array.from(other, stemOf));
  return [...one].some((table) => stems.has(stemOf(table)));
}

/** Partitions of one table share its alias and the start of its name. */
function partitionKeys({ leaves }: Skeleton): string[] {
  return leaves.flatMap(({ name, scans: [scan] }) =>
    scan?.alias && scan.table ? [`${name} ${scan.table.slice(0, 4)}`] : [],
  );
}

function mayReadView({ leaves }: Skeleton): boolean {
  return leaves.some(({ scans: [scan] }) => scan?.rewritten || VIEW_NAME.test(scan?.table?.toLowerCase() ?? ''));
}

/** A confident answer about plans of two different queries would be the worst outcome. */
export function requireSameQuery(before: Skeleton, after: Skeleton, input: InputName, expectsView: boolean): void {
  const [one, other] = [tablesIn(before.leaves), tablesIn(after.leaves)];
  if (one.size === 0 || other.size === 0 || shareAny(one, other) || before.plan.incomplete || after.plan.incomplete)
    return;
  const partitions = new Set(partitionKeys(before));
  if (
    partitionKeys(after).some((key) => partitions.has(key)) ||
    expectsView ||
    mayReadView(before) ||
    mayReadView(after)
  )
    return;
  const message = `the plans are of different queries: one reads ${listed([...one])}, the other ${listed([...other])}`;
  throw new HintcheckError('query-mismatch', message, { input });
}

/** How many of the statement's tables the plan reads. */
export function tablesShared(statement: Statement, { leaves }: Skeleton): number {
  const inPlan = new Set([...tablesIn(leaves), ...leaves.map(({ name }) => name)].map(stemOf));
  return new Set(statement.relations.flatMap(({ table }) => (table && inPlan.has(stemOf(table)) ? [table] : []))).size;
}

export function sqlMismatch(statement: Statement | undefined, skeleton: Skeleton): Warning[] {
  const named = statement?.relations.some(({ source }) => source === 'table');
  if (!statement || !named || tablesIn(skeleton.leaves).size === 0 || tablesShared(statement, skeleton) > 0) return [];
  const message =
    'the SQL shares no table with the plan; unless it reads only views, it is not the statement that was explained';
  return [{ code: 'sql-mismatch', message, input: 'sql' }];
}
