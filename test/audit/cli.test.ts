import { statSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FORMAT_NAMES } from '../../src/report/index.js';
import { sandbox } from '../cli/sandbox.js';
import { byIndex, bySeqScan, HINTED, minute, planned, repeated, stderr, UNHINTED } from './logs.js';

const SECRETS = /planted|424242/i;
const SQL = [
  '/*+ IndexScan(l loans_reader_idx) Set(application_name plantedSetting) Set(work_mem "planted 1") */',
  "SELECT l.id, $q$plantedDollar$q$, E'planted\\'Escape' FROM loans l -- plantedComment",
  "WHERE l.reader = 424242 AND l.note = 'planted''Quote' AND l.due > $1 /* user='plantedTag' */",
  "Query Parameters: $1 = 'plantedParameter'",
].join('\n');
const PLANTED = [
  stderr([planned(SQL, byIndex("'plantedInPlan'::text")), planned(SQL, bySeqScan('424242'), 90)]),
  stderr(["statement: SELECT 'plantedInStatement' FROM t", "statement: SELECT 'plantedAndCut"]),
  stderr([
    "statement: SELECT a FROM t WHERE b = 'it\\'s plantedBetweenEscapes, it\\'s'",
    'statement: /*+ plantedProse for planted@example.com */ SELECT b FROM t',
    'statement: /*+ SeqScan(t) asked by plantedTail */ SELECT c FROM t',
  ]),
  `${minute(9)} UTC [81] ERROR:  invalid input syntax for type integer: "plantedError"\n`,
  `${minute(9)} UTC [81] DETAIL:  Key (id)=(424242) already exists.\nplantedStrayLine\n`,
].join('');
const FE_AUDIT = [
  `|State=EOF|Time=1|Stmt=SELECT /*+ SET_USER_VARIABLE(@a = 'plantedVariable') SET_VAR(tz = planted) */ "plantedString" FROM t`,
  "|State=ERR|ErrorMessage=planted|Time=1|Stmt=SELECT a FROM t WHERE b IN ('O'Planted', 'O'Planted')",
].map((fields) => `${minute(0)},000 [query] ${fields}|Digest=\n`);

test('no literal reaches any format, unless it is asked for', () => {
  const box = sandbox({ 'pg.log': PLANTED, 'fe.audit.log': FE_AUDIT.join('') });
  const run = box.run(
    `audit pg.log fe.audit.log ${FORMAT_NAMES.map((name) => `--report ${name}=out.${name}`).join(' ')}`,
  );
  expect(run.status).toBe(1);
  for (const text of [run.stdout + run.stderr, ...FORMAT_NAMES.map((name) => String(box.read(`out.${name}`)))]) {
    expect(text).toContain('loans_reader_idx');
    expect(text.match(new RegExp(`.{0,60}(?:${SECRETS.source}).{0,20}`, 'i'))?.[0]).toBeUndefined();
  }
  expect(box.run('audit pg.log --show-literals -f json').stdout).toContain('plantedDollar');
});

const FLIP = stderr([...repeated(3, () => planned(UNHINTED, byIndex(), 2)), planned(UNHINTED, bySeqScan(), 310)]);

test('a slower plan is told with its cost and its cure, and fails nothing', () => {
  const { status, stdout } = sandbox().run('audit -', FLIP);
  expect(status).toBe(0);
  expect(stdout).toMatch(/since 09:03:00, l: index scan .* → seq scan; 2.0 ms became 310 ms over 1 call/);
  expect(stdout).toContain('hint: IndexScan(l loans_reader_idx)');
  expect(stdout).toContain('<stdin>:13');
});

test('what is saved is private, and the command that the report gives runs on it', () => {
  const box = sandbox({ 'pg.log': FLIP });
  const { stdout } = box.run('audit pg.log --save out');
  const [command, query] = /hintcheck diff .* --sql (\S+).*/.exec(stdout);
  expect(box.bash(command).stdout).toContain('1 decision changed');
  expect([String(box.read(query)), statSync(box.path(query)).mode & 0o077]).toEqual([`${UNHINTED}\n`, 0]);
});

test('it exits 2 for a file that is no log, and for a log of which no call could be read', () => {
  const box = sandbox({ 'pg.log': FLIP, 'cut.log': stderr([planned(HINTED, byIndex())]).slice(0, -30) });
  expect(box.run('audit pg.log query.sql')).toMatchObject({ status: 2, stderr: expect.stringContaining('query.sql') });
  expect(box.run('audit cut.log')).toMatchObject({ status: 2, stdout: expect.stringContaining('cut short') });
});

test.each(['verify pg.log', 'verify pg.log.gz', 'lint pg.log', 'verify two.log'])('%s points to audit', (command) => {
  const two = stderr([planned(HINTED, byIndex()), planned('SELECT l.due FROM loans l', bySeqScan())]);
  const box = sandbox({ 'pg.log': FLIP, 'pg.log.gz': gzipSync(FLIP), 'two.log': two });
  expect(box.run(command)).toMatchObject({ status: 2, stderr: expect.stringContaining('"hintcheck audit"') });
});
