import { isIdentifier } from '../../sql/lexer.js';
import type { CatalogIndex } from '../types.js';
import type { DdlCursor, ObjectName } from './cursor.js';
import type { Schema } from './schema.js';

const NAME_LENGTH = 63;
const ORDERING = ['asc', 'desc', 'nulls', 'collate', 'with'];

/** `CREATE INDEX [name] ON table (keys)`. */
export function createIndex(ddl: DdlCursor, schema: Schema): void {
  ddl.skip('concurrently');
  const isOptional = ddl.take('if not exists');
  const name = ddl.key === 'on' ? undefined : ddl.name().name;
  const target = ddl.after('on');
  if (!target) return;
  target.skip('only');
  const table = target.name();
  if (isOptional && name && schema.tableOf({ name, schema: table.schema })) return;
  addIndex(schema, table, { name, label: 'idx', keys: target.nextList(), rest: target });
}

/** `ALTER INDEX name RENAME TO other`, or `… ATTACH PARTITION child`. */
export function alterIndex(ddl: DdlCursor, schema: Schema): void {
  ddl.skip('if exists');
  const index = ddl.name();
  if (ddl.take('rename to')) schema.retireIndex(index, ddl.name().name);
  if (!ddl.take('attach partition')) return;
  const child = ddl.name();
  const table = schema.tableOf(child);
  const attached = table?.indexes.find(({ name }) => name === child.name);
  if (table && attached) schema.addIndex(table, { ...attached, parent: index.name });
}

export function dropIndexes(ddl: DdlCursor, schema: Schema): void {
  ddl.skip('concurrently', 'if exists');
  for (const item of ddl.split()) schema.retireIndex(item.name());
}

export interface IndexDefinition {
  readonly name?: string;
  /** How PostgreSQL ends the name that it chooses. */
  readonly label: 'pkey' | 'key' | 'excl' | 'idx';
  readonly keys: readonly DdlCursor[];
  /** What follows the keys. */
  readonly rest?: DdlCursor;
}

export function addIndex(schema: Schema, table: ObjectName, { name, label, keys, rest }: IndexDefinition): void {
  const included = rest?.after('include')?.list() ?? [];
  const parts = label === 'pkey' ? [] : [...keys, ...included].map(nameOfKey);
  const chosen = name ?? chosenName(schema, table, parts, label);
  const index: Omit<CatalogIndex, 'name'> = {
    keys: keys.map(keyOf),
    ...(rest?.has('where') && { partial: true }),
    columns: [...keys, ...included, ...[rest?.after('where') ?? []].flat()].flatMap(({ words }) => words),
  };
  if (chosen === undefined) schema.change(table, () => ({ hasAllIndexes: false }));
  else schema.addIndex(table, { name: chosen, ...index });
}

function isColumn({ tokens: [first, second] }: DdlCursor): boolean {
  return isIdentifier(first) && second?.key !== '(' && second?.key !== '.';
}

function keyOf(key: DdlCursor): string {
  return isColumn(key) ? (key.words[0] as string) : key.upTo(...ORDERING).text;
}

/** A column or a function lends its name. What another expression lends depends on its parse tree. */
function nameOfKey({ tokens: [first, second], words }: DdlCursor): string | undefined {
  return isIdentifier(first) && second?.key !== '.' ? words[0] : undefined;
}

/**
 * The name that PostgreSQL gives an index: `orders_status_idx`, then `orders_status_idx1`. Undefined where it cannot
 * be told, as when the server would shorten it.
 */
function chosenName(
  schema: Schema,
  table: ObjectName,
  parts: readonly (string | undefined)[],
  label: string,
): string | undefined {
  const stem = [table.name, ...parts, label].join('_');
  const isPlain = !parts.includes(undefined) && new Set(parts).size === parts.length;
  if (!isPlain || new TextEncoder().encode(stem).length > NAME_LENGTH) return undefined;
  let name = stem;
  for (let repeat = 1; schema.tableOf({ name, schema: table.schema }); repeat++) name = `${stem}${repeat}`;
  return name.length > NAME_LENGTH ? undefined : name;
}
