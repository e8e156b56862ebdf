import { connect, isIP } from 'node:net';
import { promisify } from 'node:util';
import mysql from 'mysql2';
import { HintcheckError } from '../../errors.js';
import { MYSQL_SYNTAX } from '../../sql/lexer.js';
import type { Address } from '../address.js';
import type { Tls } from '../tls.js';
import { asOneStatement } from './one-statement.js';
import type { Link, Reply, Wire } from './wire.js';

const ACCESS_DENIED = 1045;

/** Doris and StarRocks give nearly every error one number, so only its words tell. */
const PASSING =
  /\btimed? ?out\b|\binterrupted\b|\bcancell?ed\b|\bkilled\b|\bmem(?:ory)?[ _]limit[ _]exceeded|exceeds? limit|not alive|no (?:available|alive|queryable) /i;

export const wire: Wire = {
  syntax: MYSQL_SYNTAX,
  hasTransactions: false,
  dial,
  setbackOf(error) {
    const { code, errno, sqlMessage } = error as mysql.QueryError & { sqlMessage?: string };
    if (code === 'HANDSHAKE_NO_SSL_SUPPORT') return 'no-tls';
    if (errno === ACCESS_DENIED) return 'password';
    return sqlMessage ? 'refused' : 'other';
  },
  // Neither engine prepares an EXPLAIN. The blank keeps a minus sign from starting a comment.
  place: (value) => mysql.escape(value as mysql.SqlValue).replace(/^-/, ' -'),
};

function dial(address: Address, tls: Tls | undefined): Link {
  const { host, port, user, password, dbname } = address;
  if (tls?.checks === 'issuer and name' && isIP(host))
    throw new HintcheckError(
      'usage',
      'mysql2 checks a certificate only against a host name: give one, or use verify-ca',
    );
  const socket = host.startsWith('/') ? connect(host) : connect({ host, port, noDelay: true, keepAlive: true });
  const connection = mysql.createConnection({
    ...{ host, port, user, password },
    database: dbname,
    stream: socket,
    ssl: tls && {
      ...tls.files,
      rejectUnauthorized: tls.checks !== 'nothing',
      verifyIdentity: tls.checks === 'issuer and name',
    },
    connectTimeout: 0,
    multipleStatements: false,
    flags: ['-LOCAL_FILES'],
    rowsAsArray: true,
  });
  // The loss of an idle connection shows in the next statement.
  connection.on('error', () => {});
  return {
    ready: promisify(connection.connect.bind(connection))().then(() => {}),
    send: ({ text }) => send(connection, asOneStatement(text)),
    cancel() {
      const other = dial(address, tls);
      const killed = other.ready.then(() => other.send({ text: `KILL QUERY ${connection.threadId}` }));
      return { done: killed.then(other.end), destroy: other.destroy };
    },
    end: () => connection.promise().end(),
    destroy: () => socket.destroy(),
  };
}

async function send(connection: mysql.Connection, text: string): Promise<Reply> {
  try {
    const [rows] = await connection.promise().query(text);
    return { rows: Array.isArray(rows) ? (rows as unknown[][]).map(([first]) => String(first)) : [], notices: [] };
  } catch (error) {
    const { sqlMessage: message, sqlState = '' } = error as { sqlMessage?: string; sqlState?: string };
    if (message === undefined || sqlState.startsWith('08')) throw error;
    return { rows: [], notices: [], error: { message, passing: PASSING.test(message) } };
  }
}
