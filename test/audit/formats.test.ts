import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { audit } from '../../src/audit/index.js';
import {
  audited,
  byIndex,
  bySeqScan,
  csvlog,
  folderWith,
  gist,
  greenplum,
  HINTED,
  jsonlog,
  minute,
  planned,
  quoted,
  skips,
  stderr,
  withPrefix,
} from './logs.js';

const MESSAGES = [
  'checkpoint starting: time',
  planned(HINTED, byIndex()),
  planned(HINTED.replace('= 7', '= 8'), byIndex('8')),
  planned(HINTED, bySeqScan(), 40),
];
const DIES = ['3: 2 1: ignored'];

describe("PostgreSQL's logs", () => {
  test.each([
    ['stderr', stderr(MESSAGES)],
    ['csvlog', csvlog(MESSAGES)],
    ['jsonlog', jsonlog(MESSAGES)],
    ['CRLF', stderr(MESSAGES).replaceAll('\n', '\r\n')],
    ['gzip', gzipSync(csvlog(MESSAGES))],
    ['UTF-16', Buffer.from(`\ufeff${stderr(MESSAGES)}`, 'utf16le')],
    ["copytruncate's leading NULs", '\0'.repeat(200_000) + stderr(MESSAGES)],
    ['a padded prefix', withPrefix((time) => `app:      ${time} CET:web: x:[81]:LOG:  `)(MESSAGES)],
    ["the session's start first", withPrefix((time) => `${minute(0)} UTC|${time} UTC LOG:  00000: `)(MESSAGES)],
    ['Unix time', withPrefix((time) => `${Date.parse(`${time}Z`) / 1000}.000 NOTICE:  `)(MESSAGES)],
    ['a translated severity', withPrefix((time) => `${time} MSK [81] СООБЩЕНИЕ:  `)(MESSAGES)],
  ])('%s', async (_, log) => {
    const result = await audited(log);
    expect([gist(result), skips(result)]).toEqual([DIES, {}]);
    expect(result.queries[0].hints[0].firstFailure.time).toContain(minute(3));
  });

  test('without a prefix, the order of the lines is the order of time', async () => {
    const { queries } = await audited(withPrefix(() => 'LOG:  ')(MESSAGES));
    expect(queries[0].hints[0]).toMatchObject({ died: true, firstFailure: { line: 10 } });
  });

  test('JSON and YAML plans make the same decisions as text', async () => {
    const fields = { 'Node Type': 'Seq Scan', 'Relation Name': 'loans', Alias: 'l', 'Total Cost': 170 };
    const json = JSON.stringify({ 'Query Text': HINTED, 'Query Parameters': "$1 = '7'", Plan: fields }, null, 2);
    const lines = Object.entries(fields).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}`);
    const yaml = `Query Text: ${JSON.stringify(HINTED)}\nPlan: \n${lines.join('\n')}`;
    const messages = [json, yaml].map((body) => `duration: 1.000 ms  plan:\n${body}`);
    expect(gist(await audited(stderr([...messages, planned(HINTED, bySeqScan())])))).toEqual(['3: 3: ignored']);
  });

  test('a literal may look like a plan, or like an entry', async () => {
    const literal = `'x\n${bySeqScan()}\n${minute(0)}.000 UTC,"a",LOG:  duration: 9.000 ms  plan:\n'`;
    const message = planned(HINTED.replace('= 7', `= ${literal} -- don't`), byIndex(`${literal}::text`));
    for (const layout of [stderr, csvlog]) expect(gist(await audited(layout([message])))).toEqual(['1: 1: satisfied']);
  });

  test('a call that several settings log counts once', async () => {
    const slow = [
      `statement: ${HINTED}`,
      planned(HINTED, byIndex(), 50),
      `duration: 52.000 ms  execute S_1: ${HINTED}`,
    ];
    const result = await audited(stderr([...slow, `statement: ${HINTED}`, `duration: 9.000 ms  bind S_1: ${HINTED}`]));
    expect([gist(result), result.queries[0].totalMs]).toEqual([['2: 1: satisfied'], 50]);
  });

  test('so does one that two destinations have', async () => {
    expect(gist(await audited({ 'pg.log': stderr(MESSAGES), 'pg.csv': csvlog(MESSAGES) }))).toEqual(DIES);
    const later = { 'pg.log': stderr(MESSAGES), 'pg.csv': csvlog(MESSAGES, 10) };
    expect(gist(await audited(later))).toEqual(['6: 4 2: ignored']);
  });

  test("rotated files are read oldest first, so the server's version is known", async () => {
    const commented = planned(`/* app */ ${HINTED}`, byIndex());
    const on = (version) => audited({ new: stderr([commented], 9), old: stderr([`starting PostgreSQL ${version}`]) });
    expect([gist(await on('15.2')), gist(await on('18.1'))]).toEqual([['1: 1: ignored'], ['1: 1: satisfied']]);
  });

  test('a log without plans says what to switch on', async () => {
    const { warnings } = await audited(stderr(['checkpoint starting: time']));
    expect(warnings).toMatchObject([{ code: 'no-plans', checklist: [expect.stringContaining('auto_explain')] }]);
  });
});

test("Greenplum's log counts the coordinator's entries, and not the segments'", async () => {
  const messages = [planned('SELECT l.id FROM loans l', bySeqScan())];
  const result = await audited(greenplum(messages) + greenplum(messages).replace('seg-1', 'seg0'));
  expect([result.dialect, gist(result)]).toEqual(['cloudberry', ['1: 1: ']]);
});

test("Hologres's export is read by its header, with its rolled-up calls", async () => {
  const sql = quoted("SELECT l.id\nFROM loans l WHERE l.title = 'a,\"b'");
  const rows = ['calls,QUERY,plan,duration', `,${sql},${quoted(bySeqScan())},12000`, `30,${sql},\\N,10`];
  const result = await audited(rows.join('\n'));
  expect([result.dialect, gist(result), result.queries[0].totalMs]).toEqual(['hologres', ['31: 1: '], 12_300]);
});

describe('fe.audit.log', () => {
  const sql = "SELECT * FROM a JOIN [SHUFLE] b ON a.x = b.x WHERE a.y = 'p|Digest=|Time=9'";
  const entry = (module, body) => `${minute(0)},000 [${module}] ${body}\n`;

  test.each([
    ['starrocks', `|State=EOF|Time=70|Stmt=-- c\n${sql}|Digest=|PlanCpuCost=1`],
    ['starrocks', JSON.stringify({ Time: 70, Stmt: sql })],
    ['doris', `|State=EOF|Time(ms)=70|Stmt=-- c\\n${sql}|CpuTimeMS=1|SqlHash=0`],
    ['doris', `|Time(ms)=70|CpuTimeMS=1|Stmt=${sql.replace('|Digest=', '')}`],
  ])('%s: %s', async (dialect, body) => {
    const result = await audited(entry('query', body) + entry('slow_query', body));
    expect(result).toMatchObject({ dialect, queries: [{ calls: 1, totalMs: 70, hints: [{ failed: 1 }] }] });
  });

  test('a statement that Doris truncated has no dead hint', async () => {
    const cut = 'SELECT /*+ LEADING(a b) */ * FROM a ... /* truncated audit_plugin_max_sql_length=36 */';
    const result = await audited(entry('query', `|Time(ms)=1|Stmt=${cut}`));
    expect([gist(result), skips(result)]).toEqual([[], { cut: 1 }]);
  });
});

describe('files', () => {
  const profile = readFileSync('fixtures/starrocks/profile.txt', 'utf8');

  test('a folder of profiles has a call in each, and may hold other files', async () => {
    const later = profile.replace('09:12:04', '10:00:00').replace('Mode: PARTITIONED', 'Mode: BROADCAST');
    const unreported = profile.replace(/(?<=Fragment [34]:\n)(?: {6}.*\n)*/g, '');
    const files = {
      'a/1.txt.gz': gzipSync(later),
      '2.txt': profile + profile,
      '3.txt': unreported,
      'README.md': '# Notes',
    };
    const result = await audit({ files: [folderWith(files)] });
    expect(gist(result)).toEqual(['4: 2 1: satisfied ignored']);
    expect(result.warnings).toMatchObject([{ code: 'files-passed-over' }]);
  });

  test('a file that is no log is named, and stops no other', async () => {
    await expect(audited({ 'notes.txt': 'hello' })).rejects.toThrow(/notes\.txt: is no server log/);
    const { files, queries } = await audited({ 'notes.txt': 'hello', 'empty.log': '', 'pg.log': stderr(MESSAGES) });
    expect([files.map(({ error }) => error?.code), queries.length]).toEqual([['not-a-log', undefined, undefined], 1]);
  });

  test("a log that is not the named engine's is refused", async () => {
    await expect(audited(stderr(MESSAGES), { dialect: 'doris' })).rejects.toMatchObject({ code: 'engine-mismatch' });
  });
});
