import { afterAll, beforeAll, expect, test } from 'vitest';
import { check } from '../../src/gate/index.js';
import { describeOn, sql } from '../live/servers.js';
import { gist, repository } from './repository.js';

const DATABASE = `hintcheck_rows_${process.pid}`;
const STATEMENT = 'SELECT * FROM loans l WHERE id = 7';

describeOn('HINTCHECK_TEST_URL', 'check on the hint table', (admin) => {
  const url = Object.assign(new URL(admin), { pathname: DATABASE }).href;
  let insertRow: (hints: string, client: string, matches?: boolean) => Promise<unknown>;

  beforeAll(async () => {
    await sql(admin, `CREATE DATABASE ${DATABASE}`);
    await sql(url, 'CREATE EXTENSION pg_hint_plan; CREATE EXTENSION pg_stat_statements');
    await sql(
      url,
      'CREATE TABLE loans AS SELECT generate_series(1, 5000) AS id; CREATE INDEX ON loans (id); ANALYZE loans',
    );
    await sql(url, STATEMENT);
    const [{ server_version_num: version }] = await sql(url, 'SHOW server_version_num');
    const byId =
      "(SELECT queryid FROM pg_stat_statements WHERE query = 'SELECT * FROM loans l WHERE id = $1' AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database()))";
    const [key, stray] =
      Number(version) >= 170_000
        ? [byId, '1']
        : [`'${STATEMENT.replace('7', '?')};'`, "'SELECT * FROM loans l LIMIT ?;'"];
    insertRow = (hints, client, matches = true) =>
      sql(url, `INSERT INTO hint_plan.hints VALUES (DEFAULT, ${matches ? key : stray}, '${client}', '${hints}')`);
  });
  afterAll(() => sql(admin, `DROP DATABASE ${DATABASE} WITH (FORCE)`));

  function connected(setting: string) {
    const setup = `setup: SET pg_hint_plan.enable_hint_table = ${setting}`;
    repository({
      'hintcheck.yaml': `dialect: postgres\nqueries: q.sql\nconnection: ${url}\n${setup}`,
      'q.sql': 'SELECT 1',
    });
  }

  test('each row is judged on its statement, and a failure can be accepted', async () => {
    await insertRow('SeqScan(l)', '');
    await insertRow('SeqScan(loans)', 'billing');
    await insertRow('SeqScan(l)', '', false);
    connected('on');
    const rows = (await check()).queries.slice(1);
    expect(rows.slice(0, 2)).toMatchObject([
      { id: 'hint_plan.hints#1', checkedBy: 'server', hints: [{ verdict: 'effective' }], issues: [] },
      { id: 'hint_plan.hints#2', status: 'failed', issues: [{ code: 'name-behind-alias' }] },
    ]);
    expect(rows[2]?.issues.map(({ code }) => code)).toContain('unmatched-row');
    await check({ update: true });
    expect((await check()).summary).toMatchObject({ failed: 0, accepted: 1 });
  });

  test('it says when the table is switched off', async () => {
    connected('off');
    expect(gist(await check())).toContain('warning hints-disabled');
  });
});
