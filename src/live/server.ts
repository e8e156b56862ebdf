import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import { type Dialect, dialectFor } from '../dialects/index.js';
import type { WireName } from '../dialects/server.js';
import { HintcheckError } from '../errors.js';
import { outlineStatements } from '../sql/outline.js';
import { type Address, addressOf } from './address.js';
import { Connection, type Limits } from './connection.js';
import { type Identity, identify, type Switches, switchesOf } from './identify.js';
import type { PlannerOptions } from './types.js';
import type { Bound, Reply, Wire } from './wires/wire.js';

/** A driver loads only when a URL asks for it. */
const WIRES: Readonly<Record<WireName, () => Promise<{ wire: Wire }>>> = {
  postgres: () => import('./wires/postgres.js'),
  mysql: () => import('./wires/mysql.js'),
};

const DEFAULTS = { poolSize: 4, connectTimeoutMs: 10_000, statementTimeoutMs: 60_000 } as const;

/** A timer cannot wait much longer. */
const LARGEST_OPTION = 2_000_000_000;

const BACKSTOP_DELAY_MS = 1000;

type Settings = Readonly<Record<string, string>>;

/** All that it takes to make one more connection. */
interface Route {
  readonly wire: Wire;
  readonly address: Address;
  readonly limits: Limits;
  readonly setup: readonly string[];
}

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
    private readonly backstop: Settings,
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

  /** Sends one statement; where the engine allows, in a read-only transaction that is rolled back with its settings. */
  send(statement: Bound, settings: Settings = {}): Promise<TimedReply> {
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

async function routeOf(options: PlannerOptions, closing: AbortSignal): Promise<Route> {
  const address = addressOf(options.url);
  const expected = options.dialect && dialectFor(options.dialect);
  if (expected && expected.server.wire !== address.wire)
    throw new HintcheckError('engine-mismatch', `the URL of ${expected.label} starts with ${expected.server.wire}://`);
  const signal = AbortSignal.any(options.signal ? [options.signal, closing] : [closing]);
  setMaxListeners(0, signal);
  const inUrlMs = Number(address.connect_timeout) * 1000 || undefined;
  const limits = {
    connectTimeoutMs: positive('connectTimeoutMs', options.connectTimeoutMs ?? inUrlMs),
    statementTimeoutMs: positive('statementTimeoutMs', options.statementTimeoutMs),
    signal,
  };
  const { wire } = await WIRES[address.wire]();
  const setup = (options.setup ?? []).flatMap((sql) =>
    outlineStatements(sql, wire.syntax).flatMap(({ tokens: [first], end }) =>
      first ? sql.slice(first.start, end) : [],
    ),
  );
  const password = address.password ?? (await wire.storedPassword?.(address));
  return { wire, address: { ...address, password }, limits, setup };
}

function positive(name: keyof typeof DEFAULTS, value: number = DEFAULTS[name]): number {
  if (!(value > 0)) throw new HintcheckError('usage', `${name} must be more than 0`);
  return Math.min(Math.ceil(value), LARGEST_OPTION);
}

async function connect({ wire, address, limits, setup }: Route): Promise<Connection> {
  const connection = await Connection.open(wire, address, limits);
  try {
    // A setup statement may hold a secret, so it goes by its number.
    for (const [index, text] of setup.entries()) await demand(connection, text, `setup statement ${index + 1}`);
    return connection;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

/** A limit on the server, just after ours, for when the client is killed. One that the server has already stays. */
async function backstopOf(connection: Connection, { wire, limits }: Route): Promise<Settings> {
  const isUnlimited = wire.hasTransactions && (await connection.ask('SHOW statement_timeout')) === '0';
  return isUnlimited ? { statement_timeout: String(limits.statementTimeoutMs + BACKSTOP_DELAY_MS) } : {};
}

async function demand(connection: Connection, text: string, name = text): Promise<void> {
  const { error } = await connection.send({ text });
  if (!error) return;
  await connection.close();
  throw new HintcheckError('sql-error', `${name} failed: ${error.message}`);
}

async function rolledBack(connection: Connection, statement: Bound, settings: Settings): Promise<TimedReply> {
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
