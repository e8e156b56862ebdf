import type { CatalogFunction } from '../types.js';
import type { DdlCursor } from './cursor.js';
import type { Schema } from './schema.js';

/** A function is volatile unless it says otherwise. */
export function createFunction(ddl: DdlCursor, schema: Schema): void {
  const { name } = ddl.name();
  const signature =
    ddl
      .list()
      ?.flatMap(({ words }) => words)
      .join(' ') ?? '';
  const head = ddl.upTo('return', 'begin');
  const volatile = !head.has('stable') && !head.has('immutable');
  const returnsSet = head.has('returns setof') || head.has('returns table');
  const known = schema.functions.get(name);
  const overload = known?.signature === signature ? undefined : known;
  schema.functions.set(
    name,
    overload ? either(overload, { volatile, returnsSet }) : { volatile, returnsSet, signature },
  );
}

function either(one: CatalogFunction, other: CatalogFunction): CatalogFunction {
  return {
    ...one,
    volatile: one.volatile || other.volatile,
    returnsSet: one.returnsSet || other.returnsSet,
    signature: undefined,
  };
}

export function createAggregate(ddl: DdlCursor, schema: Schema): void {
  schema.functions.set(ddl.name().name, { volatile: false, returnsSet: false, aggregate: true });
}

export function alterFunction(ddl: DdlCursor, schema: Schema): void {
  const { name } = ddl.name();
  const known = schema.functions.get(name);
  if (!known) return;
  if (ddl.has('volatile')) schema.functions.set(name, { ...known, volatile: true });
  else if (ddl.has('rename to')) schema.functions.delete(name);
  else if (known.signature !== undefined && (ddl.has('stable') || ddl.has('immutable'))) {
    schema.functions.set(name, { ...known, volatile: false });
  }
}

export function dropFunctions(ddl: DdlCursor, schema: Schema): void {
  ddl.skip('if exists');
  for (const item of ddl.split()) schema.functions.delete(item.name().name);
}
