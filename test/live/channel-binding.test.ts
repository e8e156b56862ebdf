import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { cli } from './servers.js';

const SSL_REQUEST = 80_877_103;

function message(type: string, body: Buffer) {
  const head = Buffer.from(`${type}0000`);
  head.writeInt32BE(body.length + 4, 1);
  return Buffer.concat([head, body]);
}

const login = (code: number, rest = '') => message('R', Buffer.from(`\0\0\0${String.fromCharCode(code)}${rest}`));

/** A server without TLS that opens the login with `request`, and keeps what it is sent after that. */
async function asking(request: Buffer) {
  const answers: string[] = [];
  const server = createServer((socket) => {
    let asked = false;
    socket.on('error', () => {});
    socket.on('data', (chunk) => {
      if (asked) socket.end(() => answers.push(String(chunk)));
      else if (chunk.readInt32BE(4) === SSL_REQUEST) socket.write('N');
      else asked = socket.write(request);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const url = `postgres://ann:hunter2@127.0.0.1:${(server.address() as AddressInfo).port}/depot`;
  return {
    answers,
    run: (query: string, variables = {}) =>
      cli({ 'q.sql': 'SELECT 1' }).run(['run', 'q.sql', '--url', url + query], variables),
  };
}

const REQUESTS = {
  'a password in the clear': login(3),
  MD5: login(5, 'salt'),
  'SCRAM without binding': login(10, 'SCRAM-SHA-256\0\0'),
  'no password': Buffer.concat([login(0), message('Z', Buffer.from('I'))]),
};

test.each(Object.entries(REQUESTS))(
  'where channel binding is required, nothing answers a login by %s',
  async (_, request) => {
    const { answers, run } = await asking(request);
    const refused = { status: 2, stderr: expect.stringContaining('channel binding is required') };
    expect(await run('?channel_binding=require')).toMatchObject(refused);
    expect(await run('', { PGCHANNELBINDING: 'require' })).toMatchObject(refused);
    expect(answers).toEqual([]);
    await run('');
    expect(answers).not.toEqual([]);
  },
);
