// Installs the package as users do. It needs the npm registry, so it runs by `npm run test:package` alone.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inProject } from '../cli/sandbox.js';

const CONSUMER = `
import { type VerifyResult, verify } from 'hintcheck';

const result: VerifyResult = verify({ after: 'Seq Scan on loans l', hints: ['SeqScan(l)'], dialect: 'postgres' });
// @ts-expect-error The types are real ones, not \`any\`.
const wrong: number = result.dialect;
console.log(wrong, result.hints[0]?.verdict);
`;

const work = mkdtempSync(join(tmpdir(), 'hintcheck-package-'));
const repository = join(work, 'repository');
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const install = (cwd: string, ...args: string[]) =>
  run(cwd, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...args);
let packed: { filename: string; unpackedSize: number; files: { path: string }[] };

beforeAll(() => {
  const listed = run(inProject('.'), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const path of listed.filter((path) => path && existsSync(inProject(path))))
    cpSync(inProject(path), join(repository, path));
  run(repository, 'git', 'init', '--quiet');
  run(repository, 'git', 'add', '.');
  run(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--quiet',
    '-m',
    'Snapshot',
  );
  run(repository, 'npm', 'ci', '--no-audit', '--no-fund', '--prefer-offline');
  [packed] = JSON.parse(run(repository, 'npm', 'pack', '--json', '--silent', '--pack-destination', work));
});

afterAll(() => rmSync(work, { recursive: true }));

function expectMainJob(cwd: string, program: string, ...args: string[]) {
  const [before = '', after = '', sql = ''] = ['before.txt', 'after.txt', 'query.sql'].map((name) =>
    inProject(`test/samples/cli/${name}`),
  );
  const output = run(cwd, program, ...args, 'verify', before, after, '--sql', sql, '--report', 'html=-');
  expect(output).toMatch(/^The hint took effect[\s\S]*<!doctype html>/);
  expect(run(cwd, program, ...args, 'lint', inProject('fixtures/repository/app'))).toContain('among 1 hint');
}

test('a fresh clone runs after `npm ci`', () => {
  expectMainJob(repository, 'npx', '--no', 'hintcheck');
});

test('the tarball holds only what is needed, with the licences of what is bundled', () => {
  const needed =
    /^(?:bin\/run\.js|dist\/.*(?:\.js|\.d\.ts|\.json|\.wasm|LICENSES\.txt)|(?:package|hintcheck\.schema)\.json|LICENSE|README\.md|CHANGELOG\.md)$/;
  expect(packed.unpackedSize).toBeLessThan(30e6);
  expect(packed.files.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);
  expect(readFileSync(join(repository, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8')).toMatch(
    /^@oclif\/core .*\n\nMIT License/m,
  );
});

test.each([
  ['tarball', () => join(work, packed.filename)],
  ['git', () => `git+${pathToFileURL(repository)}`],
])('as a dependency from %s, the CLI and the typed library work', (name, specifier) => {
  const project = join(work, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(project, 'use.ts'), CONSUMER);
  install(project, specifier());
  expectMainJob(project, 'npx', '--no', 'hintcheck');
  run(
    project,
    process.execPath,
    inProject('node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    'use.ts',
  );
  expect(run(project, process.execPath, 'use.js')).toBe('postgres satisfied\n');
});

test('installed globally, the CLI works', () => {
  const prefix = join(work, 'global');
  install(work, '--global', '--prefix', prefix, join(work, packed.filename));
  expectMainJob(work, join(prefix, 'bin/hintcheck'));
});
