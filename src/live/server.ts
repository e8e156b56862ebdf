import pLimit, { type LimitFunction } from 'p-limit';
import { type Dialect, dialectFor } from '../dialects/index.js';
import type { Connection } from './connection.js';
import { type Identity, identify, type Switches, switchesOf } from './identify.js';
import { connect, demand, positive, type Route, routeOf } from './route.js';
import type { OptionNames, PlannerOptions } from './types.js';
import type { Bound, Reply, Wire } from './wires/wire.js';

const BACKSTOP_DELAY_MS = 1000;

type SessionSettings = Readonly<Record<string, string>>;

export interface TimedReply extends Reply {
  readonly elapsedMs: number;
}

/** A small pool of prepared connections to one engine. */
export class Server {
  readonly dialect: Dialect;

  private constructor(
    private readonly route: Route,
    private readonly idle: Connection[],
    private readonly inTurn: LimitFunction,
    private readonly closing: AbortController,
    readonly identity: Identity,
    readonly switches: Switches,
    private readonly backstop: SessionSettings,
  ) {
    this.dialect = dialectFor(identity.dialect, identity.engineVersion);
  }

  static async open(options: PlannerOptions): Promise<Server> {
    const closing = new AbortController();
    const inTurn = pLimit(positive('poolSize', options.poolSize));
    const route = await routeOf(options, closing.signal);
    const first = await connect(route);
    try {
      const identity = await identify(first, route.address.wire, options.dialect);
      const switches = await switchesOf(first, dialectFor(identity.dialect).server);
      return new Server(route, [first], inTurn, closing, identity, switches, await backstopOf(first, route));
    } catch (error) {
      await first.close();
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
  send(statement: Bound, settings: SessionSettings = {}): Promise<TimedReply> {
    return this.inTurn(async () => {
      const connection = this.idle.pop() ?? (await connect(this.route));
      try {
        if (!this.wire.hasTransactions) return await timed(connection, statement);
        return await rolledBack(connection, statement, { ...this.backstop, ...settings });
      } finally {
        if (connection.usable && !this.closing.signal.aborted) this.idle.push(connection);
        else await connection.close();
      }
    });
  }

  /** Cancels whatever still runs. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.idle.splice(0).map((connection) => connection.close()));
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
async function backstopOf(connection: Connection, { wire, limits }: Route): Promise<SessionSettings> {
  const isUnlimited = wire.hasTransactions && (await connection.ask('SHOW statement_timeout')) === '0';
  return isUnlimited ? { statement_timeout: String(limits.statementTimeoutMs + BACKSTOP_DELAY_MS) } : {};
}

async function rolledBack(connection: Connection, statement: Bound, settings: SessionSettings): Promise<TimedReply> {
  const pairs = Object.entries(settings);
  const calls = pairs.map((_, index) => `pg_catalog.set_config($${2 * index + 1}, $${2 * index + 2}, true)`);
  await demand(connection, 'BEGIN READ ONLY');
  const setting = { text: `SELECT ${calls.join(', ')}`, values: pairs.flat() };
  const set = pairs.length > 0 ? await timed(connection, setting) : undefined;
  const reply = set?.error ? set : await timed(connection, statement);
  await demand(connection, 'ROLLBACK');
  return reply;
}

async function timed(connection: Connection, statement: Bound): Promise<TimedReply> {
  const start = performance.now();
  const reply = await connection.send(statement);
  return { ...reply, elapsedMs: performance.now() - start };
}
