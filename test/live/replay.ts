// Servers that speak each wire and answer from a script, for the engines that cannot run in a test.
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** Rows, an error, a connection that drops, or no answer at all. */
type Answer = { rows?: string; columns?: string[]; notices?: string[]; error?: string } | 'drop' | 'hang';

/** The first entry that matches a statement answers it; with none, the statement is an error. */
export type Script = [RegExp, Answer | ((statement: string) => Answer | Promise<Answer>)][];

/** What each engine answers when it is asked who it is. */
export const GREETINGS: Record<string, Script> = {
  hologres: [
    [/pg_proc/, { rows: 'hg_version' }],
    [/hg_version\(/, { rows: 'Hologres 3.0.21 (tag: release-3.0.21), compatible with PostgreSQL 11.3' }],
    [/^SHOW pg_hint_plan_enable_hint/, { rows: 'on' }],
    [/^SHOW statement_timeout/, { rows: '8h' }],
  ],
  cloudberry: [
    [/pg_proc/, {}],
    [/version\(/, { rows: 'PostgreSQL 14.4 (Apache Cloudberry 2.0.0-incubating build 1) on x86_64' }],
    [/pg_settings/, { rows: 'on' }],
    [/^SHOW statement_timeout/, { rows: '0' }],
  ],
  doris: [[/@@version_comment/, { rows: 'Doris version doris-3.0.3-rc04-62a58bff4c' }]],
  starrocks: [
    [/@@version_comment/, { rows: '3.4.1-2f78e09' }],
    [/current_version/, { rows: '3.4.1-2f78e09' }],
  ],
};

type Respond = (statement: string, values?: string[]) => Promise<Exclude<Answer, string> | undefined>;

async function listen(scheme: string, script: Script, speak: (socket: Socket, respond: Respond) => void) {
  const received: string[] = [];
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.setNoDelay().on('error', () => {}));
    speak(socket, async (statement, values = []) => {
      received.push(values.length > 0 ? `${statement} <- ${values.join(' | ')}` : statement);
      const entry = script.find(([pattern]) => pattern.test(statement))?.[1] ?? { error: 'unknown statement' };
      const answer = typeof entry === 'function' ? await entry(statement) : entry;
      if (answer === 'drop') socket.destroy();
      return typeof answer === 'string' ? undefined : answer;
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { port } = server.address() as { port: number };
  return { url: `${scheme}://ann:hunter2@127.0.0.1:${port}/depot`, received, sockets };
}

/** Hands over each message of the stream; `sizeOf` reads a message's length from its head. */
function frame(socket: Socket, sizeOf: (head: Buffer) => number, handle: (message: Buffer) => void) {
  let pending = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 5 && pending.length >= sizeOf(pending)) {
      const size = sizeOf(pending);
      handle(pending.subarray(0, size));
      pending = pending.subarray(size);
    }
  });
}

function integer(value: number, size: number) {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}

const joined = (parts: (string | Buffer)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const linesOf = (rows?: string) => rows?.trimEnd().split('\n') ?? [];

const SSL_REQUEST = 80_877_103;
const CANCEL_REQUEST = 80_877_102;

/** It speaks only the extended protocol, so a simple query gets no answer. */
export function replayPostgres(script: Script) {
  return listen(
    'postgres',
    [
      [/pg_get_viewdef/, {}],
      ...script,
      [/pg_backend_pid/, { rows: '7' }],
      [/^(BEGIN|ROLLBACK|SELECT pg_catalog.set_config|CANCEL)/, {}],
    ],
    (socket, respond) => {
      const send = (type: string, ...parts: (string | Buffer)[]) =>
        socket.write(joined([type, integer(joined(parts).length + 4, 4), ...parts]));
      let [started, statement, values] = [false, '', [] as string[]];
      const greet = (code: number) => {
        if (code === SSL_REQUEST) return socket.write('N');
        if (code === CANCEL_REQUEST) return respond('CANCEL').then(() => socket.end());
        started = true;
        return [send('R', integer(0, 4)), send('K', integer(7, 4), integer(8, 4)), send('Z', 'I')];
      };
      const execute = async () => {
        const answer = await respond(statement, values);
        if (!answer) return;
        for (const notice of answer.notices ?? []) send('N', 'SLOG\0M', notice, '\0\0');
        if (answer.error) send('E', 'SERROR\0CXX000\0M', answer.error, '\0\0');
        else send('T', integer(1, 2), 'column\0', Buffer.alloc(6), integer(25, 4), Buffer.alloc(8));
        for (const row of linesOf(answer.rows)) send('D', integer(1, 2), integer(Buffer.byteLength(row), 4), row);
        if (!answer.error) send('C', 'EXPLAIN\0');
        send('Z', 'I');
      };
      frame(
        socket,
        (head) => (started ? head.readInt32BE(1) + 1 : head.readInt32BE(0)),
        (message) => {
          const type = String.fromCharCode(message[0]);
          if (!started) greet(message.readInt32BE(4));
          else if (type === 'P') statement = message.toString('utf8', 6, message.indexOf(0, 6));
          else if (type === 'B') values = boundValues(message);
          else if (type === 'S') execute();
          else if (type === 'X') socket.end();
        },
      );
    },
  );
}

function boundValues(bind: Buffer) {
  let at = 9 + 2 * bind.readInt16BE(7);
  const count = bind.readInt16BE(at);
  at += 2;
  return Array.from({ length: count }, () => {
    const start = at + 4;
    at = start + Math.max(0, bind.readInt32BE(at));
    return bind.toString('utf8', start, at);
  });
}

const OK = Buffer.from([0, 0, 0, 2, 0, 0, 0]);
const EOF = Buffer.from([0xfe, 0, 0, 2, 0]);
const [COM_QUIT, COM_QUERY] = [1, 3];
const sized = (text: string) => joined([Buffer.from([0xfc]), integer(Buffer.byteLength(text), 2).reverse(), text]);

// Protocol 10, connection 41, and the capabilities PROTOCOL_41, CONNECT_WITH_DB, SECURE_CONNECTION and PLUGIN_AUTH.
const GREETING = joined([
  '\n5.7.99\0',
  Buffer.from([41, 0, 0, 0]),
  'saltsalt\0',
  Buffer.from([0x08, 0x82, 33, 2, 0, 0x08, 0, 21]),
  Buffer.alloc(10),
  'saltsaltsalt\0mysql_native_password\0',
]);
const columnCalled = (name: string) =>
  joined(['\x03def\0\0\0', sized(name), sized(name), Buffer.from([12, 33, 0, 255, 255, 0, 0, 253, 0, 0, 0, 0, 0])]);
const MARK = /\n\/\* hintcheck [\w-]+ \*\/$/;

interface MysqlOptions {
  /** The process list's rows, as `id<tab>statement`, given the row of the statement that is running. */
  processes?: (running: string) => string[];
  /** Asks for the password as it is, as for an LDAP account, and adds it here. */
  cleartext?: string[];
}

export function replayMysql(script: Script, { processes = (running) => [running], cleartext }: MysqlOptions = {}) {
  let running = '';
  const processList = () => ({ columns: ['Id', 'Info'], rows: processes(`41\t${running}`).join('\n') });
  return listen(
    'mysql',
    [...script, [/^KILL QUERY/, {}], [/^SHOW FULL PROCESSLIST/, processList]],
    (socket, respond) => {
      const send = (first: number, payloads: Buffer[]) => {
        for (const [index, payload] of payloads.entries())
          socket.write(joined([integer(payload.length, 3).reverse(), integer((first + index) % 256, 1), payload]));
      };
      const query = async (text: string) => {
        if (MARK.test(text)) running = text.replace(/\s/g, ' ');
        const answer = await respond(text.replace(MARK, ''));
        if (!answer) return;
        if (answer.error) return send(1, [joined([Buffer.from([0xff, 0x51, 0x04]), '#HY000', answer.error])]);
        const { columns = ['c'] } = answer;
        const rows = linesOf(answer.rows).map((row) => joined((answer.columns ? row.split('\t') : [row]).map(sized)));
        send(1, answer.rows ? [integer(columns.length, 1), ...columns.map(columnCalled), EOF, ...rows, EOF] : [OK]);
      };
      send(0, [GREETING]);
      frame(
        socket,
        (head) => head.readUIntLE(0, 3) + 4,
        (packet) => {
          if (packet[3] === 1)
            return send(2, [cleartext ? joined([Buffer.from([0xfe]), 'mysql_clear_password\0']) : OK]);
          if (packet[3] === 3) return cleartext?.push(packet.toString('utf8', 4, packet.length - 1)) && send(4, [OK]);
          if (packet[4] === COM_QUIT) return socket.end();
          if (packet[4] === COM_QUERY) query(packet.toString('utf8', 5));
        },
      );
    },
  );
}
