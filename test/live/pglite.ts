import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';

const entry = pathToFileURL(createRequire(import.meta.url).resolve('@electric-sql/pglite'));

export const LOAD_ADVICE = "LOAD 'pg_plan_advice'";

/**
 * PostgreSQL in this process, on a free loopback port, with pg_plan_advice at hand: `LOAD_ADVICE` loads it.
 * All connections share one session: a LOAD or SET outlasts its connection, and statements that overlap get mixed up,
 * so use a pool of one. The server needs this process's event loop: start a CLI with `spawn`, not `spawnSync`.
 */
export async function startPglite(schema = '') {
  const db = await PGlite.create({ extensions: { pg_plan_advice: new URL('pg_plan_advice.tar.gz', entry) } });
  await db.exec(schema);
  const server = new PGLiteSocketServer({ db, host: '127.0.0.1', port: 0, maxConnections: 16 });
  await server.start();
  return {
    db,
    url: `postgres://postgres@${server.getServerConn()}/postgres`,
    async stop() {
      await server.stop();
      await db.close();
    },
  };
}
