import type { SqlSyntax, Token } from '../../sql/lexer.js';
import { DdlCursor } from './cursor.js';
import { alterFunction, createAggregate, createFunction, dropFunctions } from './functions.js';
import { alterIndex, createIndex, dropIndexes } from './indexes.js';
import { alterRelation, createTable, createView, dropRelations } from './relations.js';
import type { Schema } from './schema.js';

type DdlAction = (ddl: DdlCursor, schema: Schema) => void;

/** By the statement's verb and the kind of object. */
const ACTIONS: Readonly<Record<string, Readonly<Record<string, DdlAction>>>> = {
  create: {
    table: (ddl, schema) => createTable(ddl, schema, 'table'),
    'foreign table': (ddl, schema) => createTable(ddl, schema, 'foreign-table'),
    'materialized view': (ddl, schema) => createTable(ddl, schema, 'materialized-view'),
    view: createView,
    index: createIndex,
    function: createFunction,
    aggregate: createAggregate,
  },
  alter: {
    table: alterRelation,
    'foreign table': alterRelation,
    'materialized view': alterRelation,
    view: alterRelation,
    index: alterIndex,
    function: alterFunction,
  },
  drop: {
    table: dropRelations,
    'foreign table': dropRelations,
    'materialized view': dropRelations,
    view: dropRelations,
    index: dropIndexes,
    function: dropFunctions,
    aggregate: dropFunctions,
  },
};

const MODIFIERS = ['or replace', 'global', 'local', 'temporary', 'temp', 'unlogged', 'unique', 'external', 'dynamic'];

const DYNAMIC_INDEX_DDL = /\b(?:(?:create|alter)\s+(?:unique\s+)?index|add\s+(?:constraint|primary|unique))\b/i;

/** The statement may change what a name means. */
export function isDdl([first]: readonly Token[]): boolean {
  return first !== undefined && (Object.hasOwn(ACTIONS, first.key) || first.key === 'do');
}

/** Applies one statement. What it does not know, it passes over. */
export function applyDdl(tokens: readonly Token[], sql: string, syntax: SqlSyntax, schema: Schema): void {
  const ddl = DdlCursor.over(tokens, sql, syntax);
  if (ddl.take('use') || ddl.take('set search_path =') || ddl.take('set search_path to')) {
    schema.current =
      ddl
        .split()
        .map((item) => item.name().name)
        .find((name) => name !== '$user') || undefined;
    return;
  }
  if (ddl.key === 'do' && DYNAMIC_INDEX_DDL.test(ddl.text)) doubtIndexes(ddl.text, schema);
  const [, actions = {}] = Object.entries(ACTIONS).find(([verb]) => ddl.take(verb)) ?? [];
  ddl.skip(...MODIFIERS);
  const [, action] = Object.entries(actions).find(([kind]) => ddl.take(kind)) ?? [];
  action?.(ddl, schema);
}

/** A DO block may or may not make the indexes that it speaks of, and with EXECUTE may make any. */
function doubtIndexes(body: string, schema: Schema): void {
  const text = body.toLowerCase();
  const concerns = (name: string): boolean => /\bexecute\b/.test(text) || text.includes(name.toLowerCase());
  for (const table of schema.tables()) if (concerns(table.name)) schema.put({ ...table, hasAllIndexes: false });
  for (const index of schema.formerIndexes.keys()) if (concerns(index)) schema.formerIndexes.delete(index);
}
