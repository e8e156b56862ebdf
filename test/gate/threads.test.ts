import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { check } from '../../src/gate/index.js';
import { inProject } from '../cli/sandbox.js';
import { generateRepository } from './generate-repository.js';
import { baselines, cli, repository, SEQ, write } from './repository.js';

const QUERIES = 600;
const hasCores = availableParallelism() > 1;

function manyQueries(size = QUERIES) {
  generateRepository(repository({}), size);
}

/** Checks with a thread that runs `code`, and that has run it before this one has taken more than a group. */
function checkWithThread(code: string) {
  write({
    'thread.mjs': `import { writeFileSync } from 'node:fs';
      import { workerData } from 'node:worker_threads';
      process.on('exit', () => writeFileSync('ended', ''));
      ${code}`,
  });
  const awaitThread = () => {
    while (!existsSync('ended')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  };
  return check({ onProgress: awaitThread }, pathToFileURL('thread.mjs'));
}

test('threads write the baselines, and report the results, that one alone does', { timeout: 60_000 }, async () => {
  manyQueries();
  expect(cli('check --update').status).toBe(0);
  expect(await check({ update: true })).toMatchObject({ summary: { passed: QUERIES, written: 0 } });

  const mapper = '<mapper><select id="s">/*+ SeqScn(t) */ SELECT * FROM t</select></mapper>';
  write({ 'hintcheck.yaml': 'dialect: postgres\nqueries: [sql/**/*.sql, sql/**/*.xml]\n' });
  for (let index = 0; index < QUERIES; index += 10) {
    const folder = `sql/team-${Math.floor(index / 100)}`;
    write({
      [`${folder}/query-${index}.after.txt`]: SEQ.replaceAll('loans', `loans${index}`),
      [`${folder}/query-${index + 1}.after.txt`]: 'no plan',
      [`${folder}/query-${index + 2}.sql`]: null,
      [`${folder}/query-${index + 3}.xml`]: mapper,
    });
  }
  const alone = await check();
  expect(alone.summary).toMatchObject({ failed: 120, unchecked: 60 });
  expect(alone.issues).toHaveLength(60);
  const { status, stdout } = cli('check --format json');
  expect([status, JSON.parse(stdout)]).toEqual([2, { ...alone, schemaVersion: 2 }]);
});

test.runIf(hasCores)('a thread that crashes fails the run', async () => {
  manyQueries();
  await expect(checkWithThread("throw new Error('out of order');")).rejects.toThrow('out of order');
});

test.runIf(hasCores)('files that a thread takes and does not bring back fail the run', async () => {
  manyQueries();
  const losing = checkWithThread('Atomics.add(workerData.queue.dealt, 0, 16);');
  await expect(losing).rejects.toThrow(/only \d+ of 600 files were checked/);
});

test.each(['SIGINT', 'SIGHUP'])('%s leaves whole baselines only', { timeout: 60_000 }, async (signal) => {
  manyQueries(3000);
  const child = spawn(process.execPath, [inProject('bin/run.js'), 'check', '--update']);
  await vi.waitUntil(() => existsSync('.hintcheck/sql/team-1'), { timeout: 30_000, interval: 5 });
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([130, null]);
  const written = Object.entries(baselines());
  expect(written.length).toBeLessThan(3000);
  expect(written.filter(([name, text]) => !name.endsWith('.yaml') || !text.includes('scan:'))).toEqual([]);
});

test.runIf(hasCores)('a thread is told to stop, even once the main one has no file left', async () => {
  manyQueries();
  write({
    'thread.mjs': `import { workerData } from 'node:worker_threads';
      while (Atomics.wait(workerData.queue.stopped, 0, 0, 5) === 'timed-out');
      throw new Error('stopped');`,
  });
  const controller = new AbortController();
  const onProgress = (done, total) => done === total && controller.abort();
  const running = check({ signal: controller.signal, onProgress }, pathToFileURL('thread.mjs'));
  await expect(running).rejects.toMatchObject({ code: 'interrupted' });
});

test.skipIf(process.platform === 'win32')('the config is read once, so it may come through a pipe', () => {
  manyQueries();
  execFileSync('mkfifo', ['piped.yaml']);
  spawn('cp', ['hintcheck.yaml', 'piped.yaml']);
  const args = [inProject('bin/run.js'), 'check', '--update', '--config', 'piped.yaml'];
  const { status } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 20_000, killSignal: 'SIGKILL' });
  expect([status, Object.keys(baselines()).length]).toEqual([0, QUERIES]);
});
