import { identifierOf, isIdentifier, type SqlSyntax, tokenize } from '../../sql/lexer.js';
import type { CatalogRelation, CatalogTable } from '../types.js';
import { addItem, dropColumn, renameColumn } from './columns.js';
import type { DdlCursor, ObjectName } from './cursor.js';
import type { Schema } from './schema.js';

export function createTable(ddl: DdlCursor, schema: Schema, kind: CatalogTable['kind']): void {
  const isOptional = ddl.take('if not exists');
  const name = ddl.name();
  if (isOptional && schema.find(name)) return;
  const isPartition = ddl.take('partition of');
  const partitionOf = isPartition ? ddl.name() : undefined;
  const items = ddl.list();
  const parent = partitionOf ?? ddl.after('inherits')?.list()?.[0]?.name();
  const inherited = parent ? schema.table(parent)?.columns : [];
  const table = schema.placed(name);
  schema.put({
    kind,
    ...table,
    columns: items || isPartition ? inherited : undefined,
    ...(parent && { parent: parent.name }),
    ...(scansPartitions(ddl) && { partitioned: true }),
    // A folder may have the file of a table's indexes ahead of the table's own.
    indexes: schema.table(table)?.indexes ?? [],
    // A partition also has a copy of each of its parent's indexes.
    hasAllIndexes: !isPartition,
  });
  for (const item of items ?? []) addItem(item, table, schema);
}

/** The plans of Doris and StarRocks, and of Hologres's logical partitions, name the table itself. */
function scansPartitions(ddl: DdlCursor): boolean {
  const head = ddl.upTo('as');
  return ddl.syntax.foldsNames && head.has('partition by') && !head.has('logical partition by');
}

export function createView(ddl: DdlCursor, schema: Schema): void {
  const isOptional = ddl.take('if not exists');
  const name = ddl.name();
  if (isOptional && schema.find(name)) return;
  const columns = ddl.list()?.map((column) => column.name().name);
  const query = ddl.after('as')?.upTo('with check option', 'with local check', 'with cascaded check');
  if (!query) return;
  schema.put({
    kind: 'view',
    ...schema.placed(name),
    ...(columns && { columns }),
    definition: query.text,
    ...(isBarrier(ddl.upTo('as').after('with')) && { securityBarrier: true }),
  });
}

function isBarrier(options: DdlCursor | undefined): boolean | undefined {
  const option = options?.list()?.find((one) => one.take('security_barrier'));
  return option && !/false|off|no|0/i.test(option.text);
}

/** ALTER TABLE and ALTER VIEW. The first also renames an index. */
export function alterRelation(ddl: DdlCursor, schema: Schema): void {
  ddl.skip('if exists', 'only');
  const name = ddl.name();
  ddl.skip('*');
  const relation = schema.find(name);
  if (ddl.take('rename to')) rename(name, ddl.name().name, schema, ddl.syntax);
  else if (relation && ddl.take('set schema')) {
    schema.remove(relation);
    schema.put({ ...relation, schema: ddl.name().name });
  } else if (relation?.kind === 'view') {
    const [set, reset] = [isBarrier(ddl.after('set')), isBarrier(ddl.after('reset'))];
    const definition = ddl.after('as')?.text ?? relation.definition;
    schema.put({ ...relation, definition, securityBarrier: !reset && (set ?? relation.securityBarrier) });
  } else for (const action of ddl.split()) alterTable(action, name, schema);
}

function alterTable(action: DdlCursor, table: ObjectName, schema: Schema): void {
  const nameTaken = (): string => {
    action.skip('column', 'if exists');
    return action.name().name;
  };
  // Only a constraint that has an index shares its name with one.
  const retire = (name: string, newName?: string): void => {
    if (schema.table(table)?.indexes.some((index) => index.name === name))
      schema.retireIndex({ ...table, name }, newName);
  };
  if (/^(?:add|drop|rename) (?:default partition|partition|rollup)\b/i.test(action.text)) return;
  if (action.take('add')) addItem(action, table, schema);
  else if (action.take('drop constraint') || action.take('drop index')) retire(nameTaken());
  else if (action.take('drop')) dropColumn(nameTaken(), table, schema);
  else if (action.take('rename constraint')) retire(nameTaken(), action.after('to')?.name().name);
  else if (action.take('rename')) renameColumn(nameTaken(), action.words.at(-1) ?? '', table, schema);
  else if (action.take('attach partition'))
    schema.change(action.name(), () => ({ parent: table.name, hasAllIndexes: false }));
  else if (action.take('detach partition')) schema.change(action.name(), () => ({ parent: undefined }));
  else if (action.take('inherit')) schema.change(table, () => ({ parent: action.name().name }));
  else if (action.take('no inherit')) schema.change(table, () => ({ parent: undefined }));
}

function rename(name: ObjectName, newName: string, schema: Schema, syntax: SqlSyntax): void {
  const relation = schema.find(name);
  if (schema.tableOf(name)) schema.retireIndex(name, newName);
  if (!relation) return;
  schema.remove(relation);
  schema.put({ ...relation, name: newName });
  for (const table of schema.tables()) if (table.parent === name.name) schema.put({ ...table, parent: newName });
  // Their text has the old name, which may come to mean another table.
  for (const view of viewsOn(relation, schema, syntax)) schema.remove(view);
}

export function dropRelations(ddl: DdlCursor, schema: Schema): void {
  const cascades = ddl.has('cascade');
  ddl.skip('if exists');
  const dropped = ddl.split().flatMap((item) => schema.find(item.name()) ?? []);
  for (const relation of dropped) {
    schema.remove(relation);
    if (cascades) dropped.push(...viewsOn(relation, schema, ddl.syntax));
    if (relation.kind === 'view' || !(relation.partitioned || cascades)) continue;
    for (const table of schema.tables()) if (table.parent === relation.name) dropped.push(table);
  }
}

function viewsOn({ name }: CatalogRelation, schema: Schema, syntax: SqlSyntax): CatalogRelation[] {
  const mentions = (sql: string): boolean =>
    sql.toLowerCase().includes(name.toLowerCase()) &&
    tokenize(sql, syntax).some((token) => isIdentifier(token) && identifierOf(token, syntax) === name);
  return schema.all().filter((one) => one.kind === 'view' && mentions(one.definition));
}
