import { expect, onTestFinished, test } from 'vitest';
import { relationNamed } from '../../src/catalog/index.js';
import { readCatalog } from '../../src/catalog/read.js';
import { openPlanner } from '../../src/index.js';
import { POSTGRES_SYNTAX } from '../../src/sql/lexer.js';
import { describeOn, sql } from '../live/servers.js';

const LIBRARY = `DROP SCHEMA IF EXISTS lending CASCADE; CREATE SCHEMA lending; SET search_path = lending;
CREATE TABLE loans (id int, due date, exclude bool) PARTITION BY RANGE (id);
CREATE TABLE "Early" PARTITION OF loans FOR VALUES FROM (0) TO (9);
CREATE INDEX by_due ON loans (due) WHERE id > 0;
CREATE TABLE unread (id int);
CREATE FUNCTION drawn() RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE VIEW late WITH (security_barrier) AS SELECT l.id, drawn() FROM loans l;
CREATE VIEW latest AS SELECT * FROM late`;

describeOn('HINTCHECK_TEST_POSTGRES_URL', "a server's catalog", (url) => {
  test('has what the statement reaches through views, and nothing else', async () => {
    await sql(url, LIBRARY);
    const planner = await openPlanner({ url, setup: ['SET search_path = lending'] });
    onTestFinished(planner.close);
    const catalog = readCatalog((await planner.capture('SELECT sum(id) FROM latest')).schema, POSTGRES_SYNTAX);
    expect([...catalog.relations.keys()].sort()).toEqual(['Early', 'late', 'latest', 'loans']);
    expect(relationNamed(catalog, 'late')).toMatchObject({
      definition: expect.stringMatching(/FROM loans l$/),
      securityBarrier: true,
    });
    expect(relationNamed(catalog, 'loans')).toMatchObject({
      columns: ['id', 'due', 'exclude'],
      partitioned: true,
      indexes: [{ name: 'by_due', keys: ['due'], partial: true }],
      hasAllIndexes: true,
    });
    expect(relationNamed(catalog, 'Early')).toMatchObject({ parent: 'loans', indexes: [{ parent: 'by_due' }] });
    expect(Object.fromEntries(catalog.functions)).toMatchObject({
      drawn: { volatile: true },
      sum: { aggregate: true },
    });
  });
});
