import { relationNamed } from '../catalog/index.js';
import type { Catalog } from '../catalog/types.js';
import { groupBy, lazy } from '../collections.js';
import { HintcheckError, type InputName } from '../errors.js';
import type { Leaf, Skeleton } from '../plan/skeleton.js';
import type { Warning } from '../results.js';
import type { Relation, Statement } from '../sql/types.js';
import { listed } from '../words.js';
import type { BoundPlan } from './bound-plan.js';

const PARTITION_SUFFIX = /_(?:[a-z]{0,3}\d|default).*$/;
/** What tells one partition from the next: `orders_eu`, `pt1`. */
const LAST_PART = /(?:_[^_]+|\d+)$/;
const VIEW_NAME = /(?:^|_)mv(?![a-z])|mv\d*$/;

function stemOf(table: string): string {
  return table.toLowerCase().replace(PARTITION_SUFFIX, '');
}

function tablesIn(leaves: readonly Leaf[]): Set<string> {
  const tables = new Set<string>();
  for (const { scans } of leaves) for (const { table } of scans) if (table !== undefined) tables.add(table);
  return tables;
}

function shareAny(one: Iterable<string>, other: Iterable<string>): boolean {
  const stems = new Set(Array.from(other, stemOf));
  return [...one].some((table) => stems.has(stemOf(table)));
}

/** Partitions of one table share its alias, and their parent in the catalog or else all but the end of their names. */
function partitionKeys(leaves: readonly Leaf[], catalog: Catalog | undefined): string[] {
  return leaves.flatMap(({ name, scans: [scan] }) => {
    if (!scan?.alias || !scan.table) return [];
    const known = catalog && relationNamed(catalog, scan.table);
    if (known) return known.kind !== 'view' && known.parent ? [`${name} ${known.parent}`] : [];
    return LAST_PART.test(scan.table) ? [`${name} ${scan.table.replace(LAST_PART, '')}`] : [];
  });
}

function mayReadView({ leaves }: Skeleton): boolean {
  return leaves.some(({ scans: [scan] }) => scan?.rewritten || VIEW_NAME.test(scan?.table?.toLowerCase() ?? ''));
}

/** A confident answer about plans of two different queries would be the worst outcome. */
export function requireSameQuery(
  { skeleton: before }: BoundPlan,
  { skeleton: after, catalog }: BoundPlan,
  input: InputName,
  expectsView: boolean,
): void {
  const [one, other] = [tablesIn(before.leaves), tablesIn(after.leaves)];
  if (one.size === 0 || other.size === 0 || shareAny(one, other)) return;
  const partitions = new Set(partitionKeys(before.leaves, catalog));
  const sharePartitioned = partitionKeys(after.leaves, catalog).some((key) => partitions.has(key));
  const isExplained = [before, after].some((skeleton) => skeleton.plan.incomplete || mayReadView(skeleton));
  if (sharePartitioned || expectsView || isExplained) return;
  const message = `the plans are of different queries: one reads ${listed([...one])}, the other ${listed([...other])}`;
  throw new HintcheckError('query-mismatch', message, { input });
}

/** How many of the statement's tables the plan reads. */
export function tablesShared(statement: Statement, { leaves }: Skeleton): number {
  const inPlan = new Set([...tablesIn(leaves), ...leaves.map(({ name }) => name)].map(stemOf));
  const aliased = lazy(() => groupBy(leaves, ({ name }) => name));
  const hasPartition = (name: string, table: string): boolean =>
    aliased()
      .get(name)
      ?.some(({ scans: [scan] }) => scan?.table?.startsWith(table)) ?? false;
  const isRead = ({ name, table }: Relation): boolean =>
    table !== undefined && (inPlan.has(stemOf(table)) || hasPartition(name, table));
  return new Set(statement.relations.filter(isRead).map(({ table }) => table)).size;
}

export function sqlMismatch(statement: Statement | undefined, skeleton: Skeleton): Warning[] {
  const named = !skeleton.plan.omits && statement?.relations.some(({ source }) => source === 'table');
  if (!statement || !named || tablesIn(skeleton.leaves).size === 0 || tablesShared(statement, skeleton) > 0) return [];
  const message =
    'the SQL shares no table with the plan; unless it reads only views, it is not the statement that was explained';
  return [{ code: 'sql-mismatch', message, input: 'sql' }];
}
