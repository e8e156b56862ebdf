import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { check } from '../../src/gate/index.js';
import type { CheckOptions, CheckResult } from '../../src/gate/types.js';
import { inProject } from '../cli/sandbox.js';

export const EXAMPLE = inProject('fixtures/repository');
export const example = (name: string) => readFileSync(join(EXAMPLE, name), 'utf8');

export const SQL = example('sql/loans/by-member.sql');
/** Plans of `SQL`: as its hint asks, as the planner has it, and once the index is gone. */
export const INDEX = example('sql/loans/by-member.after.txt');
export const BITMAP = example('sql/loans/by-member.before.txt');
export const SEQ = readFileSync(inProject('test/samples/gate/index-dropped.txt'), 'utf8');

export const CONFIG = 'dialect: postgres\nengineVersion: 15\nqueries:\n  - sql/**/*.sql\n';
export const BASELINE = '.hintcheck/sql/q.sql.yaml';

/** `null` deletes a file. */
export type Files = Record<string, string | Buffer | null>;

export const ONE_QUERY: Files = {
  'hintcheck.yaml': CONFIG,
  'sql/q.sql': SQL,
  'sql/q.before.txt': BITMAP,
  'sql/q.after.txt': INDEX,
};

/** A temporary folder with `files` in it, which is the working directory until the test ends. */
export function repository(files: Files = ONE_QUERY, copyOf?: string) {
  const [root, previous] = [mkdtempSync(join(tmpdir(), 'hintcheck ')), process.cwd()];
  process.chdir(root);
  onTestFinished(() => {
    process.chdir(previous);
    rmSync(root, { recursive: true });
  });
  if (copyOf) cpSync(copyOf, root, { recursive: true });
  write(files);
  return root;
}

export function write(files: Files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(name), { recursive: true });
    if (content === null) rmSync(name, { recursive: true, force: true });
    else writeFileSync(name, content);
  }
}

export const read = (name: string) => readFileSync(name, 'utf8');

export function baselines(folder = '.hintcheck'): Record<string, string> {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return Object.fromEntries(
    names.filter((name) => name.includes('.yaml')).map((name) => [name, read(join(folder, name))]),
  );
}

export function cli(args: string | string[], input = '') {
  const words = typeof args === 'string' ? args.split(' ') : args;
  return spawnSync(process.execPath, [inProject('bin/run.js'), ...words], {
    input,
    encoding: 'utf8',
    env: { ...process.env, COLUMNS: '' },
  });
}

/** Each issue as `severity code`, or for one that is waived `waiver code`. */
export function gist({ queries, issues }: CheckResult): string[] {
  return [...queries.flatMap((query) => query.issues), ...issues].map(
    ({ severity, waiver, code }) => `${waiver?.by ?? severity} ${code}`,
  );
}

export const issues = async (options?: CheckOptions) => gist(await check(options));

/** A repository whose baselines were stored before `changes` were made. */
export async function changed(changes: Files, start: Files = {}) {
  repository({ ...ONE_QUERY, ...start });
  await check({ update: true });
  write(changes);
}
