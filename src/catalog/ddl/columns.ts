// The items of a table's definition: columns, and the constraints that bring an index.
import type { DdlCursor, ObjectName } from './cursor.js';
import { addIndex } from './indexes.js';
import type { Schema } from './schema.js';

const INDEXED_CONSTRAINTS = [
  ['primary key', 'pkey'],
  ['unique', 'key'],
  ['exclude', 'excl'],
] as const;

/** One item of `CREATE TABLE (…)`, or what follows `ALTER TABLE … ADD`. */
export function addItem(item: DdlCursor, table: ObjectName, schema: Schema): void {
  const name = item.take('constraint') ? item.name().name : undefined;
  // EXCLUDE is no reserved word, so a column may have that name.
  const isColumn = item.key === 'exclude' && !item.has('exclude using') && !item.has('exclude (');
  const [, label] = INDEXED_CONSTRAINTS.find(([words]) => !isColumn && item.take(words)) ?? [];
  if (label && item.take('using index')) adoptIndex({ ...item.name(), schema: table.schema }, name, schema);
  else if (label) addIndex(schema, table, { name, label, keys: item.nextList(), rest: item });
  else if (item.take('like')) schema.change(table, () => ({ columns: undefined, hasAllIndexes: false }));
  else if (!item.syntax.foldsNames && (item.take('index') || item.take('key'))) {
    addIndex(schema, table, { name: item.name().name, label: 'idx', keys: item.nextList() });
  } else if (name === undefined && item.key !== 'check' && !item.take('foreign key')) addColumn(item, table, schema);
}

function adoptIndex(index: ObjectName, constraint: string | undefined, schema: Schema): void {
  if (constraint !== undefined && constraint !== index.name) schema.retireIndex(index, constraint);
}

function addColumn(item: DdlCursor, table: ObjectName, schema: Schema): void {
  item.skip('column');
  const isOptional = item.take('if not exists');
  const key = item.first();
  const column = item.name().name;
  if (!column || (isOptional && schema.table(table)?.columns?.includes(column))) return;
  schema.change(table, ({ columns }) => ({ columns: columns?.includes(column) ? columns : columns?.concat(column) }));
  const [words, label] = INDEXED_CONSTRAINTS.find(([words]) => item.has(words)) ?? [];
  if (!words || !label) return;
  // In `CONSTRAINT name UNIQUE` the name is the last word before the constraint.
  const [keyword, name] = item.upTo(words).words.slice(-2);
  addIndex(schema, table, { name: keyword === 'constraint' ? name : undefined, label, keys: [key] });
}

/** Its indexes go with it. */
export function dropColumn(column: string, table: ObjectName, schema: Schema): void {
  schema.change(table, ({ columns }) => ({ columns: columns?.filter((one) => one !== column) }));
  for (const { name, columns } of schema.table(table)?.indexes ?? []) {
    if (columns?.includes(column)) schema.retireIndex({ name, schema: table.schema });
  }
}

export function renameColumn(from: string, to: string, table: ObjectName, schema: Schema): void {
  const renamed = (name: string): string => (name === from ? to : name);
  schema.change(table, ({ columns, indexes }) => ({
    columns: columns?.map(renamed),
    indexes: indexes.map((index) => ({
      ...index,
      keys: index.keys.map(renamed),
      columns: index.columns?.map(renamed),
    })),
  }));
}
