import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import pg from 'pg';
import { describe } from 'vitest';
import { inProject, sandbox } from '../cli/sandbox.js';

const SERVERS = {
  HINTCHECK_TEST_POSTGRES_URL: 'PostgreSQL (see .ci/servers)',
  HINTCHECK_TEST_PGBOUNCER_URL: 'PgBouncer (see .ci/servers)',
  HINTCHECK_TEST_MARIADB_URL: 'MariaDB (see .ci/servers)',
  HINTCHECK_TEST_URL: 'a PostgreSQL that has pg_hint_plan',
};

/** Tests that need the server that a variable names. Without it they are skipped, and say so. */
export function describeOn(variable: keyof typeof SERVERS, name: string, tests: (url: string) => void) {
  const url = process.env[variable];
  if (!url) process.stderr.write(`Skipped "${name}": ${variable} does not name ${SERVERS[variable]}.\n`);
  describe.skipIf(!url)(name, () => tests(url ?? 'postgres://skipped'));
}

/** Runs a script on a connection of its own, and gives the last statement's rows. */
export async function sql(url: string, script: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return [await client.query(script)].flat().at(-1)?.rows ?? [];
  } finally {
    await client.end();
  }
}

/** The built CLI in a temporary folder. It runs beside this process, whose servers can so answer it. */
export function cli(files: Record<string, string> = {}) {
  const box = sandbox(files);
  const start = (args: string[], variables: Record<string, string> = {}) => {
    const env = { PATH: process.env.PATH, HOME: box.path('.'), ...variables };
    const child = spawn(process.execPath, [inProject('bin/run.js'), ...args], { cwd: box.path('.'), env });
    const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
    return { child, result: done.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
  };
  return { ...box, start, run: (args: string[], variables?: Record<string, string>) => start(args, variables).result };
}
