// A plain EXPLAIN does not always show the plan that an application gets.
import { schemaFor } from './catalog.js';
import { type Explainer, explain, reasonNotToPlan } from './explainer.js';
import { rowsMatching } from './hint-table.js';
import { bind, isSurelyPlaceholder } from './parameters.js';

/**
 * Adds the hint table's rows for the statement and the DDL of its names, and asks for the generic plan where
 * placeholders have no values.
 */
export async function asExecuted(given: Explainer): Promise<Explainer> {
  if (reasonNotToPlan(given)) return given;
  const explainer = (await lacksValues(given)) ? { ...given, generic: true } : given;
  return { ...explainer, stored: await rowsMatching(explainer), schema: await schemaFor(given.server, given.query) };
}

/** The same in the generic plan, where a prepared statement may change to that. */
export function genericVariant(explainer: Explainer): Explainer | undefined {
  const { server, query, parameters, generic, command } = explainer;
  // PREPARE does not take CREATE TABLE AS.
  if (generic || command || !parameters || query.tokens[0]?.key === 'create') return undefined;
  const mayChange = server.switches.genericPlans && bind(query.sql, parameters, server.wire).values?.length;
  return mayChange ? { ...explainer, generic: true } : undefined;
}

async function lacksValues(explainer: Explainer): Promise<boolean> {
  const { server, query, parameters } = explainer;
  if (parameters || !server.dialect.server.genericPlans?.withoutValues) return false;
  const candidates = query.tokens.filter(({ type }) => type === 'parameter');
  if (candidates.some(isSurelyPlaceholder)) return true;
  return candidates.length > 0 && (await explain(explainer)).error !== undefined;
}
