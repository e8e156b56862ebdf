// MariaDB stands in for the MySQL wire of Doris and StarRocks: their logins, errors and time limits, but no plans.
import { expect, test, vi } from 'vitest';
import { openPlanner, run } from '../../src/index.js';
import { withServer } from '../../src/live/server.js';
import { cli, describeOn } from './servers.js';

describeOn('HINTCHECK_TEST_MARIADB_URL', 'the MySQL wire', (url) => {
  const dialect = 'starrocks';
  const rowsOf = (text: string, query = '') =>
    withServer({ url: `${url}?${query}`, dialect }, async (server) => (await server.send({ text })).rows);
  const sleepers = () => rowsOf("SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT SLEEP(600)%'");
  const awaitSleepers = (count: number) => vi.waitUntil(async () => (await sleepers()).length === count, 20_000);
  const sleep = (...flags: string[]) =>
    cli({ 'q.sql': 'SELECT 1' }).start(['run', 'q.sql', '--url', url, '--setup', 'SELECT SLEEP(600)', ...flags]);

  test('another engine is not taken for one of ours', async () => {
    await expect(openPlanner({ url })).rejects.toThrow('does not say that it is Doris or StarRocks');
  });

  test('a refused login is one line, without the password', async () => {
    const wrong = url.replace(/:[^:]*@/, ':hunter2%21@');
    const { status, stderr } = await cli({ 'q.sql': 'SELECT 1' }).run(['run', 'q.sql', '--url', wrong]);
    expect(status).toBe(2);
    expect(stderr).toMatch(/^hintcheck: [\d.:]+ refused the login: Access denied.*\n$/);
    expect(stderr).not.toContain('hunter2');
  });

  test("an error that comes without the hints too is the statement's", async () => {
    const sql = 'SELECT * FROM a JOIN [BROADCAST] b ON a.id = b.id';
    await expect(run({ url, dialect, sql })).rejects.toMatchObject({ code: 'sql-error' });
  });

  test('a statement is stopped at the time limit', async () => {
    expect(await sleep('--timeout', '1').result).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('time limit'),
    });
    await awaitSleepers(0);
  });

  test('Ctrl-C sends KILL QUERY', async () => {
    const kills = () =>
      rowsOf("SELECT variable_value FROM information_schema.global_status WHERE variable_name = 'COM_KILL'");
    const [earlier] = await kills();
    const { child, result } = sleep();
    await awaitSleepers(1);
    child.kill('SIGINT');
    expect((await result).status).toBe(130);
    expect(await kills()).toEqual([String(Number(earlier) + 1)]);
    await awaitSleepers(0);
  });

  test('a lost connection is one line', async () => {
    const { result } = sleep();
    await awaitSleepers(1);
    await rowsOf(`KILL ${(await sleepers())[0]}`);
    expect(await result).toMatchObject({ status: 2, stderr: expect.stringMatching(/^hintcheck: .* was lost: .*\n$/) });
  });

  const root = `ssl-ca=${process.env.HINTCHECK_TEST_CERTIFICATE}`;
  const CIPHER = "SELECT variable_value FROM information_schema.session_status WHERE variable_name = 'SSL_CIPHER'";

  test.each([
    ['', true],
    ['ssl-mode=DISABLED', false],
    [`ssl-mode=VERIFY_CA&${root}`, true],
    [`ssl-mode=VERIFY_IDENTITY&${root}&host=localhost`, true],
  ])('under "%s", TLS is %s', async (query, expected) => {
    expect((await rowsOf(CIPHER, query))[0] !== '').toBe(expected);
  });

  test.each([
    ['ssl-mode=VERIFY_IDENTITY&host=localhost', /self.signed/],
    [`ssl-mode=VERIFY_IDENTITY&${root}`, /only against a host name/],
  ])('%s is refused', async (query, reason) => {
    await expect(rowsOf(CIPHER, query)).rejects.toThrow(reason);
  });
});
