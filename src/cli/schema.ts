import type { DdlFiles } from '../files/schema.js';

export interface SchemaFlags {
  readonly schema?: readonly string[];
  readonly encoding?: string;
}

/** The files that `--schema` names, with their DDL. */
export async function givenSchema({ schema, encoding }: SchemaFlags): Promise<DdlFiles | undefined> {
  return schema && (await import('../files/schema.js')).readSchema(schema, encoding);
}
