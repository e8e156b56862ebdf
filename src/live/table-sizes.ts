import type { ServerProfile } from '../dialects/server.js';
import type { Server } from './server.js';
import type { ParameterValue } from './types.js';

/** Given a list of names. PostgreSQL's planner scales the last count by the present size, and so does this. */
const LARGEST_TABLE: Readonly<Record<ServerProfile['wire'], (names: string) => string>> = {
  postgres: (names) => `
    SELECT pg_catalog.max(pg_catalog.pg_relation_size(oid) / 8192
      * CASE WHEN relpages > 0 AND reltuples >= 0 THEN reltuples / relpages ELSE 100 END)::bigint::text
    FROM pg_catalog.pg_class WHERE relkind IN ('r', 'm') AND relname IN (${names})`,
  mysql: (names) => `SELECT MAX(TABLE_ROWS) FROM information_schema.tables WHERE TABLE_NAME IN (${names})`,
};

/** About how many rows the largest of these tables has. Undefined where the server does not tell. */
export async function rowsOfLargest(server: Server, tables: readonly string[]): Promise<number | undefined> {
  if (tables.length === 0) return undefined;
  const values: ParameterValue[] = [];
  const names = tables.map((table) => server.wire.place(table, values)).join(', ');
  const { rows } = await server.send({ text: LARGEST_TABLE[server.dialect.server.wire](names), values });
  return /^\d+$/.test(rows[0] ?? '') ? Number(rows[0]) : undefined;
}
