import { afterAll, beforeAll } from 'vitest';
import { sql } from './servers.js';

/** The address of a new database that lasts as long as the surrounding tests. */
export function ownDatabase(admin: string, name: string) {
  const database = `hintcheck_${name}_${process.pid}`;
  beforeAll(() => sql(admin, `CREATE DATABASE ${database}`), 60_000);
  afterAll(() => sql(admin, `DROP DATABASE ${database} WITH (FORCE)`), 60_000);
  return Object.assign(new URL(admin), { pathname: database }).href;
}
