import { expect, test } from 'vitest';
import { addressOf } from '../../src/live/address.js';
import { withoutSecrets } from '../../src/live/passwords.js';
import { tlsAttempts } from '../../src/live/tls.js';
import { cli } from './servers.js';

test.each([
  ['postgres://ann:p%40ss@db:6432/shop', {}, { user: 'ann', password: 'p@ss', host: 'db', port: 6432, dbname: 'shop' }],
  ['postgresql://ann:p@s#s@db/shop', {}, { password: 'p@s#s', host: 'db', port: 5432 }],
  ['jdbc:postgresql://db/shop?user=ann@corp&password=a+b', {}, { user: 'ann@corp', password: 'a+b', host: 'db' }],
  ['postgres://ann@/shop?host=/run/postgresql', {}, { host: '/run/postgresql', user: 'ann' }],
  ['postgres://[::1]:5433', {}, { host: '::1', label: '[::1]:5433' }],
  [
    'postgres://',
    { PGHOST: 'db', PGPORT: '7', PGUSER: 'bo', PGDATABASE: 'd' },
    { host: 'db', port: 7, user: 'bo', dbname: 'd' },
  ],
  ['postgres://ann@db?sslmode=require', { PGUSER: 'bo', PGSSLMODE: 'disable' }, { user: 'ann', sslmode: 'require' }],
  [
    'mysql://ann@fe/shop?ssl-mode=REQUIRED',
    { PGPORT: '7', MYSQL_PWD: 'x' },
    { wire: 'mysql', port: 9030, password: 'x' },
  ],
])('%s', (url, environment, expected) => {
  expect(addressOf(url, environment)).toMatchObject(expected);
});

test.each([
  ['', 'is empty'],
  ['postgres:///shop', 'names no host'],
  ['postgres://db:99999', 'no valid port'],
  ['oracle://ann:hunter2@db', 'cannot be read'],
  ['host=db password=hunter2', 'cannot be read'],
  ['postgres://ann:hunter2%@db', 'cannot be read'],
  ['postgres://ann:12/hunter2@db/shop', 'cannot be read'],
  ['postgres://ann:12?hunter2=x@db/shop', 'cannot be read'],
  ['postgres://db?password=x&hunter2', 'does not know'],
  ['mysql://fe?multipleStatements=true', 'does not know'],
])('"%s" is refused, unquoted', (url, complaint) => {
  expect(() => addressOf(url, {})).toThrow(complaint);
  expect(() => addressOf(url, {})).not.toThrow('hunter2');
});

test.each([
  ['', ['nothing', undefined]],
  ['sslmode=disable', [undefined]],
  ['sslmode=allow', [undefined, 'nothing']],
  ['sslmode=require', ['nothing']],
  ['sslmode=require&sslrootcert=LICENSE', ['issuer']],
  ['sslmode=verify-full', ['issuer and name']],
  ['sslrootcert=system', ['issuer and name']],
  ['sslmode=require&host=/run', [undefined]],
])('TLS under "%s"', (query, checks) => {
  expect(tlsAttempts(addressOf(`mysql://db?${query}`, {})).map((tls) => tls?.checks)).toEqual(checks);
});

test.each(['sslmode=verify-ca', 'sslmode=requir', 'sslrootcert=missing.crt'])('%s is an error', (query) => {
  expect(() => tlsAttempts(addressOf(`mysql://db?${query}`, {}))).toThrow(/ssl/);
});

test.each([
  ['postgres://db?channel_binding=requir', {}, 'channel_binding must be'],
  ['mysql://fe?channel_binding=require', {}, 'requires channel binding'],
  ['postgres://db', { PGREQUIREAUTH: 'scram-sha-256' }, 'PGREQUIREAUTH'],
  ['postgres://db', { PGGSSENCMODE: 'require' }, 'PGGSSENCMODE'],
])('%s with %j asks for a protection that it would not get', (url, environment, complaint) => {
  expect(() => addressOf(url, environment)).toThrow(complaint);
});

test('a variable that demands nothing is no obstacle', () => {
  expect(addressOf('postgres://db', { PGGSSENCMODE: 'disable', PGREQUIRESSL: '0' }).host).toBe('db');
});

test('a secret is masked in each spelling, but not inside a word', () => {
  expect(withoutSecrets('"p@ss+" or p%40ss%2B in table a', ['p@ss+', 'a'])).toBe('"***" or *** in table ***');
});

const SECRET_URL = 'postgres://ann:hunter2%21/x y@127.0.0.1:1/shop';

test.each([
  [['run', 'q.sql', '--url', SECRET_URL]],
  [['run', 'q.sql', SECRET_URL]],
  [['run', 'q.sql', `--ulr=${SECRET_URL}`]],
  [['run', 'q.sql', '--dialect', SECRET_URL]],
  [['run', 'q.sql', 'postgres://127.0.0.1/shop?password=hunter2']],
  [['run', SECRET_URL, '--url', 'q.sql']],
  [['run', '--url', SECRET_URL, '--help']],
  [['verify', SECRET_URL]],
  [[SECRET_URL]],
  [[SECRET_URL, '--help']],
])('a mistyped command line shows no password: %j', async (args) => {
  const { stdout, stderr } = await cli({ 'q.sql': 'SELECT 1' }).run(args, {
    PGPASSWORD: 'hunter2',
    DEBUG: '*',
    CLI_FLAGS_DEBUG: '1',
  });
  expect(stdout + stderr).toMatch(/hintcheck/);
  expect(stdout + stderr).not.toMatch(/hunter2|x y/);
});

test.each([[[]], [['--url', '']]])('with no server named, nothing is dialled: %j', async (flags) => {
  const result = await cli({ 'q.sql': 'SELECT 1' }).run(['run', 'q.sql', ...flags]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/name the server|URL is empty/) });
});
