import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { readSchema } from '../../src/files/schema.js';
import { check } from '../../src/index.js';
import { CONFIG, repository, write } from '../gate/repository.js';

test('migrations apply in the order of their numbers, without those that undo one', async () => {
  const applied = [
    'V1__a.sql',
    'V1.1__b.sql',
    'V2__countdown.sql',
    'V10__d.sql',
    'V20240101120000__e.sql',
    'V20240102__f.sql',
    'R__views.sql',
  ];
  const others = ['U2__c.sql', '3_c.down.sql', '4/down.sql', 'revert/a.sql'];
  repository(Object.fromEntries([...others, ...applied].map((name) => [`db/${name}`, ''])));
  expect((await readSchema(['db'])).files.map((file) => basename(file))).toEqual(applied);
});

test("a new migration fails the queries that hint its index, but no earlier migration's", async () => {
  const hinted = '/*+ IndexScan(l by_due) */ SELECT 1 FROM loans l;';
  repository({
    'hintcheck.yaml': `${CONFIG}schema: sql/db\n`,
    'sql/db/1.sql': 'CREATE TABLE loans (due date); CREATE INDEX by_due ON loans (due);',
    'sql/db/2.sql': hinted,
    'sql/q.sql': hinted,
  });
  expect((await check()).summary.failed).toBe(0);
  write({ 'sql/db/3.sql': 'DROP INDEX by_due;' });
  const { queries } = await check({ files: ['sql/db/3.sql'] });
  expect(queries.map(({ id, status }) => `${id} ${status}`)).toEqual(['sql/db/2.sql passed', 'sql/q.sql failed']);
});
