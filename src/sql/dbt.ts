import type { Token } from './lexer.js';

const RELATION =
  /^\{\{-?\s*(?:ref|source)\s*\(\s*(?:["'](?<schema>\w+)["']\s*,\s*)?["'](?<table>\w+)["']\s*\)\s*-?\}\}$/;
const CONFIG = /^\{\{-?\s*config\s*\(/;

/** dbt's `{{ ref('sales') }}` and `{{ source('shop', 'sales') }}` stand for one table, in some schema and so no CTE. */
export function dbtRelationOf(token: Token | undefined): { table: string; schema: string } | undefined {
  const { table, schema = 'dbt' } = (token?.type === 'template' && RELATION.exec(token.text)?.groups) || {};
  return table === undefined ? undefined : { table, schema };
}

/** A template that is known to add no clause to its statement. */
export function isDbtCall(token: Token): boolean {
  return RELATION.test(token.text) || CONFIG.test(token.text);
}
