import { expect, test } from 'vitest';
import { openPlanner, run } from '../../src/index.js';
import { describeOn, sql } from './servers.js';

describeOn('HINTCHECK_TEST_PGBOUNCER_URL', 'behind PgBouncer in transaction mode', (url) => {
  const QUERY = '/*+ SeqScan(c) */ SELECT * FROM pg_class c WHERE oid = $1';
  /** The sleep makes the three clients hold all the pool's backends. */
  const onEveryBackend = async (expression: string) => {
    const answers = await Promise.all([1, 2, 3].map(() => sql(url, `SELECT ${expression} AS answer, pg_sleep(0.1)`)));
    return [...new Set(answers.map(([{ answer }]) => answer))];
  };

  test('a SET reaches every EXPLAIN, and no other client', async () => {
    await onEveryBackend('1');
    const planner = await openPlanner({ url, setup: ['SET enable_indexscan = off'] });
    const captures = await Promise.all([1, 2, 3, 4, 5, 6].map((oid) => planner.capture(QUERY, { parameters: [oid] })));
    await planner.close();
    const plans = captures.flatMap(({ before, after, genericPlans }) => [before, after, genericPlans?.after]);
    expect(plans).toEqual(Array(18).fill(expect.stringContaining('Bitmap Heap Scan')));
    expect(await onEveryBackend("current_setting('enable_indexscan')")).toEqual(['on']);
    expect(await onEveryBackend('(SELECT count(*) FROM pg_prepared_statements)')).toEqual(['0']);
  });

  test('a LOAD and a temporary table are gone afterwards too', async () => {
    const setup = ["LOAD 'auto_explain'", 'CREATE TEMP TABLE scratch (id int)'];
    expect((await run({ url, setup, sql: '/*+ SeqScan(scratch) */ TABLE scratch' })).plans.after).toContain('scratch');
    expect(await onEveryBackend("(SELECT count(*) FROM pg_settings WHERE name ~ 'auto_explain')")).toEqual(['0']);
    expect(await onEveryBackend("to_regclass('scratch')")).toEqual([null]);
  });

  test('the statement still only reads', async () => {
    const input = { url, sql: "/*+ SeqScan(s) */ SELECT nextval('s')", analyze: true };
    await expect(run({ ...input, setup: ['CREATE SEQUENCE s'] })).rejects.toThrow('read-only transaction');
    await expect(run({ ...input, setup: ['COMMIT'] })).rejects.toThrow('must not begin or end a transaction');
  });
});
