import { expect, test } from 'vitest';
import { check } from '../../src/gate/index.js';
import { fixFile } from '../../src/lint/fix.js';
import { lintFile } from '../../src/lint/index.js';
import { readMapper } from '../../src/statements/mybatis/mapper.js';
import { cli, gist, read, repository } from './repository.js';

const mapper = (body: string) => `<?xml version="1.0"?>\n<mapper namespace="m">\n${body}\n</mapper>\n`;
const select = (sql: string) => mapper(`<select id="a">${sql}</select>`);
const options = { dialect: 'postgres', engineVersion: 15 } as const;
const linted = (sql: string) =>
  lintFile(readMapper, { sql, ...options }).hints.map(
    ({ text, cause, position }) => `${position?.line}:${position?.column} ${text} ${cause?.code ?? 'ok'}`,
  );

test.each([
  ['a hint', select('\n  /*+ SeqScan(loans) */ SELECT * FROM loans l'), ['4:7 SeqScan(loans) name-behind-alias']],
  ['CRLF', select('\n\n  /*+ SeqScan(l) */ SELECT * FROM loans l').replaceAll('\n', '\r\n'), ['5:7 SeqScan(l) ok']],
  [
    'CDATA',
    select('<!-- 📚 -->\n<![CDATA[/*+ SeqScan(l) */ SELECT * FROM loans l WHERE a < 1]]>'),
    ['4:14 SeqScan(l) ok'],
  ],
  [
    'entities',
    select('\n/*+ SeqScan(&quot;L&quot;) SeqScan(x) */ SELECT * FROM loans &#34;L&#34;'),
    ['4:5 SeqScan("L") ok', '4:28 SeqScan(x) unknown-name'],
  ],
  ['a hint in an XML comment', select('<!-- /*+ SeqScan(x) */ --> SELECT 1'), []],
  [
    'two statements without a semicolon',
    mapper(
      '<select id="a">/*+ SeqScan(a) */ SELECT * FROM a</select>\n<delete id="b">/*+ SeqScan(a) */ DELETE FROM b</delete>',
    ),
    ['3:20 SeqScan(a) ok', '4:20 SeqScan(a) unknown-name'],
  ],
  [
    'an included hint, at its worst',
    mapper(
      '<sql id="h">/*+ SeqScan(a) */</sql>\n<select id="a"><include refid="h"/> SELECT * FROM a</select>\n<select id="b"><include refid="m.h"/> SELECT * FROM b</select>',
    ),
    ['3:17 SeqScan(a) unknown-name'],
  ],
  [
    'a fragment of another file',
    select('/*+ SeqScan(a) */ SELECT * FROM <include refid="other.from"/>'),
    ['3:20 SeqScan(a) templated'],
  ],
  [
    'a fragment that includes itself',
    mapper('<sql id="x">a <include refid="x"/></sql><select id="a">SELECT <include refid="x"/></select>'),
    [],
  ],
  [
    'a hint in each branch',
    select(
      '<choose>\n<when test="x">/*+ SeqScan(a) */</when>\n<otherwise>/*+ SeqScan(b) */</otherwise></choose> SELECT * FROM a',
    ),
    ['4:20 SeqScan(a) ok', '5:16 SeqScan(b) unknown-name'],
  ],
  [
    'a hint in each condition',
    select('\n<if test="x">/*+ SeqScan(a) */</if>\n<if test="!x">/*+ IndexScan(a) */</if> SELECT * FROM a'),
    ['4:18 SeqScan(a) ok', '5:19 IndexScan(a) ok'],
  ],
  [
    'a join under a condition, and <where>',
    select(
      '/*+ HashJoin(a b) */ SELECT * FROM a <if test="x">, b</if><where><if test="x">AND a.id = b.id</if></where>',
    ),
    ['3:20 HashJoin(a b) ok'],
  ],
  [
    'a <selectKey>',
    mapper(
      '<insert id="a"><selectKey>SELECT max(id) FROM t</selectKey>\n/*+ SeqScan(s) */ INSERT INTO t SELECT * FROM s</insert>',
    ),
    ['4:5 SeqScan(s) ok'],
  ],
])('%s', (_, xml, expected) => {
  expect(linted(xml)).toEqual(expected);
});

test.each([
  ['<mapper>\n<select>a < b</select></mapper>', { message: expect.stringContaining('not well-formed'), line: 2 }],
  [select(`${'<if>'.repeat(50_000)}${'</if>'.repeat(50_000)}`), { code: 'limit-exceeded' }],
  [
    mapper(
      `${Array.from({ length: 40 }, (_, n) => `<sql id="${n}">${`<include refid="${n + 1}"/>`.repeat(2)}</sql>`).join('')}<select><include refid="0"/></select>`,
    ),
    { code: 'limit-exceeded' },
  ],
])('refuses %#', (xml, error) => {
  expect(() => linted(xml)).toThrow(expect.objectContaining(error));
});

test('a fix that would cross markup is not applied', () => {
  const sql = select('SELECT a.x <if test="x">/*+ SeqScan(a) */</if> FROM a');
  expect(fixFile(readMapper, { sql, ...options }).sql).toBe(sql);
});

test('lint --fix rewrites a mapper in place', () => {
  const xml = select('/*+ SeqScan(loans) */ SELECT * FROM loans l WHERE a &lt; #{b}');
  repository({ 'M.xml': xml });
  expect(cli('lint M.xml --dialect postgres')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('M.xml:3:20'),
  });
  expect(cli('lint M.xml --dialect postgres --fix').status).toBe(0);
  expect(read('M.xml')).toBe(xml.replace('(loans)', '(l)'));
});

test('the gate takes each statement for a query, and passes over other XML', async () => {
  const dead = '/*+ SeqScan(a) */ SELECT * FROM a x';
  repository({
    'hintcheck.yaml': "dialect: postgres\nqueries: '*.xml'",
    'pom.xml': '<project/>',
    'M.xml': mapper(
      `<select id="a">${dead}</select>\n<select id="b"><!-- hintcheck-ignore name-behind-alias: why -->${dead}</select>`,
    ),
  });
  const result = await check();
  expect(result.queries.map(({ id, line, checkedBy }) => [id, line, checkedBy])).toEqual([
    ['M.xml#a', 3, 'lint'],
    ['M.xml#b', 4, 'lint'],
  ]);
  expect(gist(result)).toEqual(['error name-behind-alias', 'suppression name-behind-alias']);
});

test.each([
  [199, false],
  [200, true],
  [1900, true],
])('elements nested %i deep in a statement are refused: %s', (depth, isRefused) => {
  const read = () => linted(select(`SELECT 1 ${'<if test="x">'.repeat(depth)} ${'</if>'.repeat(depth)}`));
  if (isRefused) expect(read).toThrow('limit of 200 levels');
  else expect(read).not.toThrow();
});
