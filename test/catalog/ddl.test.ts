import { describe, expect, test } from 'vitest';
import { relationNamed } from '../../src/catalog/index.js';
import { readCatalog } from '../../src/catalog/read.js';
import { MYSQL_SYNTAX, POSTGRES_SYNTAX } from '../../src/sql/lexer.js';

const read = (...texts) => readCatalog(texts, POSTGRES_SYNTAX);
const LOANS = 'CREATE TABLE loans (id int PRIMARY KEY, book int, due date);';

describe('the indexes that DDL leaves', () => {
  test.each([
    ['', 'loans_pkey'],
    [
      'CREATE UNIQUE INDEX CONCURRENTLY IF NOT EXISTS "By Due" ON ONLY public.loans USING btree (due DESC)',
      'loans_pkey,By Due',
    ],
    [
      'CREATE INDEX ON loans (book, due); CREATE INDEX ON loans (book) INCLUDE (due)',
      'loans_pkey,loans_book_due_idx,loans_book_due_idx1',
    ],
    ['CREATE INDEX ON loans (abs(book))', 'loans_pkey,loans_abs_idx'],
    [
      'ALTER TABLE loans ADD code text UNIQUE, ADD CONSTRAINT once UNIQUE (book, due)',
      'loans_pkey,loans_code_key,once',
    ],
    ['ALTER TABLE loans ADD COLUMN code text CONSTRAINT coded UNIQUE NOT NULL', 'loans_pkey,coded'],
    ['ALTER TABLE loans ADD CONSTRAINT lent FOREIGN KEY (book) REFERENCES books, ADD CHECK (id > 0)', 'loans_pkey'],
    ['ALTER TABLE loans DROP CONSTRAINT IF EXISTS loans_pkey', ''],
    ['ALTER TABLE loans RENAME CONSTRAINT loans_pkey TO pk', 'pk'],
    ['ALTER INDEX IF EXISTS loans_pkey RENAME TO pk', 'pk'],
    ['ALTER TABLE loans_pkey RENAME TO pk', 'pk'],
    ['CREATE UNIQUE INDEX a ON loans (due); ALTER TABLE loans ADD CONSTRAINT b UNIQUE USING INDEX a', 'loans_pkey,b'],
    ['CREATE INDEX a ON loans (id) WHERE due IS NULL; ALTER TABLE loans DROP COLUMN due', 'loans_pkey'],
    ['CREATE INDEX a ON loans (due); ALTER TABLE loans RENAME due TO back; ALTER TABLE loans DROP back', 'loans_pkey'],
    ['CREATE INDEX a ON loans (due); CREATE INDEX b ON loans (due); DROP INDEX IF EXISTS a, public.b', 'loans_pkey'],
    ['ALTER TABLE loans RENAME TO old; CREATE TABLE loans (id int PRIMARY KEY)', 'loans_pkey1'],
    ['CREATE INDEX a ON loans (due);\n-- +goose Down\nDROP INDEX a', 'loans_pkey,a'],
    ["COPY loans (id) FROM stdin;\nO'Hara\n\\.\nCREATE INDEX a ON loans (due)", 'loans_pkey,a'],
  ])('%s', (ddl, names) => {
    const table = relationNamed(read(LOANS, ddl), 'loans');
    expect([table.indexes.map(({ name }) => name).join(), table.hasAllIndexes]).toEqual([names, true]);
  });

  test.each([
    'CREATE INDEX ON loans ((book + 1))',
    'DO $$ BEGIN CREATE INDEX a ON loans (due); END $$',
    'CREATE TABLE loans (LIKE old INCLUDING ALL)',
    'CREATE TABLE loans PARTITION OF all_loans DEFAULT',
    'DROP TABLE loans; CREATE INDEX a ON loans (due)',
  ])('not all are known after %s', (ddl) => {
    expect(relationNamed(read(LOANS, ddl), 'loans').hasAllIndexes).toBe(false);
  });
});

test('a view has its query, and is forgotten where its text no longer holds', () => {
  const view = `CREATE OR REPLACE VIEW shop.late (n) WITH (security_barrier='true') AS SELECT l.id AS n FROM loans l WITH CHECK OPTION`;
  expect(relationNamed(read(LOANS, view), 'late')).toEqual({
    kind: 'view',
    name: 'late',
    schema: 'shop',
    columns: ['n'],
    definition: 'SELECT l.id AS n FROM loans l',
    securityBarrier: true,
  });
  for (const ddl of ['ALTER TABLE loans RENAME TO old', 'DROP TABLE loans CASCADE', 'DROP VIEW shop.late'])
    expect(relationNamed(read(LOANS, view, ddl), 'late')).toBeUndefined();
});

test('a name that two schemas use is known only with its schema', () => {
  const catalog = read('SET search_path = a, pg_catalog; CREATE TABLE t (x int); CREATE VIEW b.t AS SELECT 1');
  expect([undefined, 'a', 'b'].map((schema) => relationNamed(catalog, 't', schema)?.kind)).toEqual([
    undefined,
    'table',
    'view',
  ]);
});

test('partitions and their indexes know their parents, as pg_dump writes them', () => {
  const catalog = read(`CREATE TABLE p (id int) PARTITION BY RANGE (id); CREATE TABLE q1 (id int);
    ALTER TABLE ONLY p ATTACH PARTITION q1 FOR VALUES FROM (1) TO (9);
    CREATE INDEX by_id ON ONLY p (id); CREATE INDEX q1_id ON q1 (id); ALTER INDEX by_id ATTACH PARTITION q1_id`);
  expect(relationNamed(catalog, 'p').partitioned).toBe(true);
  expect(relationNamed(catalog, 'q1')).toMatchObject({ parent: 'p', indexes: [{ name: 'q1_id', parent: 'by_id' }] });
});

test.each([
  ['CREATE FUNCTION f() RETURNS int AS $$ stable $$ LANGUAGE sql', true, false],
  ['CREATE FUNCTION f() RETURNS TABLE (a int) STABLE AS $$ $$', false, true],
  ['CREATE FUNCTION f(a int) RETURNS int; CREATE OR REPLACE FUNCTION f(a int) RETURNS int IMMUTABLE', false, false],
  ['CREATE FUNCTION f(a int) RETURNS int; CREATE FUNCTION f(a text) RETURNS int IMMUTABLE', true, false],
  ['CREATE FUNCTION f() RETURNS int; ALTER FUNCTION f() STABLE', false, false],
])('%s', (ddl, volatile, returnsSet) => {
  expect(read(ddl).functions.get('f')).toMatchObject({ volatile, returnsSet });
});

describe("a MySQL client's SHOW CREATE", () => {
  const table =
    'CREATE TABLE `Loans` (\n  `id` int NULL COMMENT "a | b",\n  `due` date,\n  INDEX i (`due`) USING INVERTED\n) ENGINE=OLAP\nPARTITION BY RANGE(`due`) ()';
  const view = "CREATE VIEW `late` (`id` COMMENT 'x') COMMENT 'VIEW' AS SELECT `id` FROM `Loans`";
  const rule = '+------+------+';
  test.each([
    [
      'in a box',
      `${rule}\n| Table | Create Table |\n${rule}\n| Loans | ${table} |\n${rule}\n1 row in set\n\n${rule}\n| late | ${view} | utf8 | utf8_general_ci |\n${rule}`,
    ],
    [
      'as records',
      `******* 1. row *******\n       Table: Loans\nCreate Table: ${table}\n1 row in set\n\n  View: late\n  Create View: ${view}\ncharacter_set_client: utf8`,
    ],
    ['with tabs', `Table\tCreate Table\nLoans\t${table.replaceAll('\n', '\\n')}\nlate\t${view}\tutf8`],
  ])('%s', (_, text) => {
    const catalog = readCatalog(text, MYSQL_SYNTAX);
    expect(relationNamed(catalog, 'Loans').columns).toEqual(['id', 'due']);
    expect(relationNamed(catalog, 'Loans').partitioned).toBeUndefined();
    expect(relationNamed(catalog, 'late').definition).toBe('SELECT `id` FROM `Loans`');
  });
});
