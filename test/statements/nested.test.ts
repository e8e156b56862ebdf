import { expect, test } from 'vitest';
import { fixed, linted } from './linted.js';

const H = '/*+ SeqScan(l) */';
const plpgsql = (body: string, declared = '') =>
  `CREATE FUNCTION f() RETURNS int AS $f$ DECLARE v int; ${declared} BEGIN ${body} END $f$ LANGUAGE plpgsql;`;
const sql = (body: string, options = 'int') => `CREATE FUNCTION f() RETURNS ${options} LANGUAGE sql AS '${body}';`;
const [LOST, NO_ROW, UNSEEN] = ['misplaced-hint', 'no-matching-row', 'statement-unseen'];

test.each([
  [plpgsql(`PERFORM ${H} 1 FROM loans l;`), 'ok', 'ok'],
  [plpgsql(`IF EXISTS (SELECT ${H} FROM loans l) THEN RETURN 1; END IF;`), 'ok', 'ok'],
  [plpgsql('', `c CURSOR FOR SELECT ${H} * FROM loans l;`), 'ok', 'ok'],
  [plpgsql(`<<outer>> FOR v IN SELECT ${H} id FROM loans l LOOP NULL; END LOOP;`), 'ok', 'ok'],
  [plpgsql(`EXECUTE format('${H} SELECT * FROM %I l', t);`), 'ok', 'ok'],
  [plpgsql(`EXECUTE '${H} SELECT * ' || 'FROM loans l WHERE a = ''x''' INTO v;`), 'ok', 'ok'],
  [plpgsql(`${H} UPDATE loans l SET a = 1;`), LOST, LOST],
  [plpgsql(`OPEN c FOR ${H} SELECT * FROM loans l;`), LOST, LOST],
  [plpgsql(`${H} EXECUTE 'SELECT * FROM loans l';`), LOST, LOST],
  [plpgsql(`SELECT id INTO STRICT v, w ${H} FROM loans l;`), LOST, LOST],
  [plpgsql(`v := (SELECT ${H} id FROM loans l);`), LOST, 'ok'],
  [`${H} DO $$ BEGIN PERFORM FROM loans l; END $$`, LOST, LOST],
  [sql(`${H} SELECT 1 FROM loans l`), 'ok', 'ok'],
  [sql(`DELETE FROM t; ${H} SELECT 1 FROM loans l`), LOST, 'ok'],
  [sql(`${H} SELECT 1 FROM loans l`, 'SETOF int STABLE'), LOST, LOST],
  [`CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; SELECT ${H} 1 FROM loans l; END;`, LOST, LOST],
])('%s', async (text, on15, on18) => {
  expect(await linted('f.sql', text)).toEqual([`SeqScan(l) ${on15}`]);
  expect(await linted('f.sql', text, { dialect: 'postgres', engineVersion: 18 })).toEqual([`SeqScan(l) ${on18}`]);
});

test.each([`${H} UPDATE loans l SET a = 1;`, `UPDATE loans l SET a = 1 ${H};`])(
  '%s gets its hint after the first word',
  async (body) => {
    expect(await fixed('f.sql', plpgsql(body))).toContain(`BEGIN UPDATE ${H} loans l SET a = 1`);
  },
);

test.each([
  [plpgsql(`RAISE NOTICE 'select ${H}';`), []],
  [`CREATE FUNCTION f() RETURNS int LANGUAGE plpython3u AS $$ plpy.execute("${H} SELECT 1") $$`, ['hint-not-read']],
  ['COPY hint_plan.hints (id, hints) FROM stdin;\n1\tSeqScan(l)\n\\.\n', ['hint-not-read']],
  ['COPY hint_plan.hints (id, hints) FROM stdin;\n\\.\n', []],
  [`SELECT dblink('db', '${H} SELECT * FROM loans l')`, ['hint-not-read']],
  [`COMMENT ON TABLE loans IS 'Read with ${H}'`, []],
])('%s', async (text, expected) => {
  expect(await linted('f.sql', text)).toEqual(expected);
});

const row = (key: string, hints: string) =>
  `INSERT INTO hint_plan.hints (norm_query_string, application_name, hints) VALUES ('${key}', '', '${hints}');`;

test.each([
  [row('SELECT * FROM loans l WHERE id = ?;', 'SeqScan(l)'), 15, 'SeqScan(l) ok'],
  [row('SELECT * FROM loans l;', 'SeqScan(loans)'), 15, 'SeqScan(loans) name-behind-alias'],
  [row('SELECT * FROM loans l WHERE id = 7;', 'SeqScan(l)'), 15, `SeqScan(l) ${NO_ROW}`],
  [row('SELECT * FROM loans l;', 'SeqScan(l)'), 18, 'SeqScan(l) statement-rejected'],
  [
    "INSERT INTO hint_plan.hints (query_id, application_name, hints) VALUES (-7, '', 'SeqScan(l)')",
    18,
    `SeqScan(l) ${UNSEEN}`,
  ],
  ["UPDATE hint_plan.hints SET hints = 'SeqScna(l)' WHERE id = 1", 18, 'SeqScna(l) unknown-keyword'],
])('%s on %i', async (text, engineVersion, expected) => {
  expect(await linted('m.sql', text, { dialect: 'postgres', engineVersion })).toEqual([expected]);
});

const mapper = (body: string, subset = '') => `<!DOCTYPE mapper [${subset}]>\n<mapper>${body}</mapper>`;
const FRAGMENTS = '<sql id="f" databaseId="pg">FROM loans l</sql><sql id="f">FROM loans</sql>';

test.each([
  [mapper(`${FRAGMENTS}<select id="a" databaseId="pg">${H} SELECT * <include refid="f"/></select>`), ['SeqScan(l) ok']],
  [mapper(`${FRAGMENTS}<select id="a">${H} SELECT * <include refid="f"/></select>`), ['SeqScan(l) unknown-name']],
  [mapper('<select id="a" databaseId="oracle">SELECT /*+ FULL(l) */ * FROM loans l</select>'), []],
  [mapper(`<select id="a">${H} SELECT * FROM &t;</select>`, '<!ENTITY t "loans l">'), ['SeqScan(l) ok']],
  [mapper(`<select id="a">${H} SELECT * FROM &t;</select>`, '<!ENTITY t SYSTEM "t.txt">'), ['SeqScan(l) templated']],
  [mapper(`<sql id="shared">${H}</sql>`), [`SeqScan(l) ${UNSEEN}`]],
])('%s', async (xml, expected) => {
  expect(await linted('M.xml', xml)).toEqual(expected);
});
