import { type Dialect, dialectFor } from '../dialects/index.js';
import { HintcheckError } from '../errors.js';
import type { SendOptions, SessionSettings, TimedReply } from './guarded-connection.js';
import { type Ask, type Identity, identify, type Switches, switchesOf } from './identify.js';
import { Pool } from './pool.js';
import { positive, type Route, routeOf } from './route.js';
import type { OptionNames, ParameterValue, PlannerOptions } from './types.js';
import type { Bound, Wire } from './wires/wire.js';

const BACKSTOP_DELAY_MS = 1000;

/** One engine, with what it said of itself. */
export class Server {
  readonly dialect: Dialect;

  private constructor(
    private readonly route: Route,
    private readonly pool: Pool,
    private readonly closing: AbortController,
    readonly identity: Identity,
    readonly switches: Switches,
    private readonly backstop: SessionSettings,
    readonly runsHintSubqueries: boolean,
  ) {
    this.dialect = dialectFor(identity.dialect, identity.engineVersion);
  }

  static async open(options: PlannerOptions): Promise<Server> {
    const closing = new AbortController();
    const size = positive('poolSize', options.poolSize);
    const route = await routeOf(options, closing.signal);
    const pool = new Pool(route, size);
    const ask: Ask = async (text) => (await pool.use((connection) => connection.question(text))).rows[0];
    try {
      const identity = await identify(ask, route.address.wire, options.dialect);
      const switches = await switchesOf(ask, dialectFor(identity.dialect, identity.engineVersion).server);
      const backstop = await backstopOf(ask, route);
      return new Server(route, pool, closing, identity, switches, backstop, options.runHintSubqueries ?? false);
    } catch (error) {
      await pool.close();
      throw error;
    }
  }

  get wire(): Wire {
    return this.route.wire;
  }

  get optionNames(): OptionNames {
    return this.route.optionNames;
  }

  /** Sends one statement; where the engine allows, in a read-only transaction that is rolled back with its settings. */
  send(statement: Bound, options: SendOptions = {}): Promise<TimedReply> {
    const settings = { ...this.backstop, ...options.settings };
    return this.pool.use((connection) => connection.send(statement, { ...options, settings }));
  }

  /** The rows of a query of our own, by column name. Only PostgreSQL's wire has the function for it. */
  async records<T>(query: string, values?: readonly ParameterValue[]): Promise<T[]> {
    const text = `SELECT pg_catalog.row_to_json(record)::text FROM (${query}) record`;
    const { rows, error } = await this.send({ text, values });
    if (error) throw new HintcheckError('sql-error', `the server's catalog cannot be read: ${error.message}`);
    return rows.map((row) => JSON.parse(row));
  }

  /** Cancels whatever still runs. */
  close(): Promise<void> {
    this.closing.abort();
    return this.pool.close();
  }
}

export async function withServer<T>(options: PlannerOptions, work: (server: Server) => Promise<T>): Promise<T> {
  const server = await Server.open(options);
  try {
    return await work(server);
  } finally {
    await server.close();
  }
}

/** A limit on the server, just after ours, for when the client is killed. One that the server has already stays. */
async function backstopOf(ask: Ask, { wire, limits }: Route): Promise<SessionSettings> {
  const isUnlimited = wire.hasTransactions && (await ask('SHOW statement_timeout')) === '0';
  return isUnlimited ? { statement_timeout: String(limits.statementTimeoutMs + BACKSTOP_DELAY_MS) } : {};
}
