import { writeFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { addressOf } from '../../src/live/address.js';
import { passwordFromFile } from '../../src/live/wires/pgpass.js';
import { sandbox } from '../cli/sandbox.js';

afterEach(() => vi.unstubAllEnvs());

function lookUp(file: string, host: string, mode = 0o600) {
  const path = sandbox({}).path('pgpass');
  writeFileSync(path, file, { mode });
  vi.stubEnv('PGPASSFILE', path);
  return passwordFromFile(addressOf(`postgres://ann@/shop?host=${host}`, {}));
}

test.each([
  ['db:5432:shop:ann:first\n*:*:*:*:second', 'db', 'first'],
  ['#db:*:*:*:old\r\ndb:5433:*:*:port\r\n*:*:*:ann:new\r\n', 'db', 'new'],
  [String.raw`\:\:1:*:*:*:a\:b\\c#d`, '::1', String.raw`a:b\c#d`],
  ['localhost:*:*:*:local\n/srv/socket:*:*:*:folder', '/srv/socket', 'folder'],
  ['localhost:*:*:*:local', '/var/run/postgresql', 'local'],
  ['db:*:other:*:no', 'db', undefined],
])('%j gives the host %s the password %s', async (file, host, password) => {
  expect(await lookUp(file, host)).toBe(password);
});

test('a file that others can read is passed over, with a warning', async () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  expect(await lookUp('*:*:*:*:open', 'db', 0o644)).toBeUndefined();
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('chmod 600'));
});
