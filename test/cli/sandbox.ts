import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const inProject = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const sample = (name: string) => readFileSync(inProject(`test/samples/cli/${name}`), 'utf8');

/** A temporary folder with the samples and `files` in it, where the built CLI runs. */
export function sandbox(files: Record<string, string | Buffer> = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'hintcheck-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync(inProject('test/samples/cli'), cwd, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const env = { ...process.env, COLUMNS: '', NODE: process.execPath, CLI: inProject('bin/run.js') };
  const spawn = (program: string, args: string[], input = '') =>
    spawnSync(program, args, { cwd, env, input, encoding: 'utf8' });
  return {
    path: (name: string) => join(cwd, name),
    read: (name: string) => readFileSync(join(cwd, name)),
    spawn,
    run: (args: string | string[], input?: string) =>
      spawn(env.NODE, [env.CLI, ...(typeof args === 'string' ? args.split(' ') : args)], input),
    bash: (script: string) => spawn('bash', ['-c', `hintcheck() { "$NODE" "$CLI" "$@"; }; ${script}`]),
  };
}
