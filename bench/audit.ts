import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { bareNode, cli, medians, peakMemory, printTable, saved, scratch } from './measure.js';

const MAKER = '../shared/make-log.mjs';
const SEED = '../shared/cases/logs/stderr-rds/postgresql.log.gz';
const PREFIX = '%t:%r:%u@%d:[%p]:';
const PROFILE = '../shared/corpus/profiles/doris-tpcds90-iceberg-full.txt.gz';
const MEGABYTES = 50;
/** As many as `audit` keeps. */
const DISTINCT_QUERIES = 10_000;

/** Gives each of the first `count` calls a column of its own, and so makes it another query. */
function allDifferent(log: string, count: number): string {
  const entries = log.split(/(?<=\n)(?!\t)/).filter((entry) => /Query Text: [^\n]*\/\*\+/.test(entry));
  return entries
    .slice(0, count)
    .map((entry, index) => entry.replace(/\bWHERE /, `WHERE c${index} AND `))
    .join('');
}

function pgBadger(log: string): void {
  execFileSync('pgbadger', ['-q', '-j', '2', '-f', 'stderr', '--prefix', PREFIX, '-o', join(scratch, 'out.html'), log]);
}

function row(name: string, log: string, rounds: number, peer: boolean): (string | number)[] {
  const tasks = [() => cli(['audit', log]), ...(peer ? [() => pgBadger(log)] : [])];
  const [own = 0, other] = medians(tasks, rounds, 0).map((ms) => ms / 1000);
  const figures = [own, peakMemory(['audit', log]), other ?? '', other ? other / own : ''];
  return [name, statSync(log).size / 1e6, ...figures];
}

function printAudits(rowsFor: (log: string, peer: boolean) => (string | number)[][]): void {
  if (!existsSync(MAKER)) return void console.log(`\nWithout ${MAKER}, audit is not timed.`);
  const peer = !spawnSync('pgbadger', ['--version']).error;
  const log = execFileSync(process.execPath, [MAKER, SEED, String(MEGABYTES)], { maxBuffer: 2 ** 28, stdio: 'pipe' });
  const head = ['log', 'MB', 'seconds', 'peak MB', 'pgBadger, seconds', 'times as fast'];
  printTable('audit', head, rowsFor(String(log), peer));
}

export function auditLogs(): void {
  printAudits((log, peer) => [row('18 queries', saved('server.log', log), 3, peer)]);
}

export function auditAtItsLimits(): void {
  printAudits((log, peer) => {
    const different = saved('different.log', allDifferent(log, DISTINCT_QUERIES));
    const large = saved('large.log', '');
    for (let copy = 0; copy < 1000 / MEGABYTES; copy++) appendFileSync(large, log);
    const rows = [row('10,000 hinted queries, all different', different, 1, peer), row('18 queries', large, 1, false)];
    rmSync(large);
    return rows;
  });
}

export function profiles(): void {
  if (!existsSync(PROFILE)) return void console.log(`\nWithout ${PROFILE}, no profile is timed.`);
  const profile = saved('profile.txt', String(gunzipSync(readFileSync(PROFILE))));
  const commands = ['verify', 'analyze'];
  const [bare = 0, ...times] = medians([bareNode, ...commands.map((name) => () => cli([name, profile]))], 11);
  const rows = times.map((ms, index) => [commands[index] ?? '', ms, ms / bare]);
  printTable('A Doris profile of 3 MB', ['command', 'ms', 'bare starts of Node'], rows);
}
