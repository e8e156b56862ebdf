import { existsSync, writeFileSync } from 'node:fs';
import pg from 'pg';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { diff, pinAndProve, type RunInput, run, verify } from '../../src/index.js';
import { figuresOf, HintPlanServer, type Score } from './accuracy.js';
import { DEPOT } from './depot.js';
import { DEPOT_VIEWS } from './random-query.js';
import { cli, describeOn, sql } from './servers.js';

const JOIN = 'SELECT p.id, s.tier FROM parcels p JOIN senders s ON s.id = p.sender_id';
const HINTS = Number(process.env.HINTCHECK_TEST_HINTS ?? 400);
const SEED = Number(process.env.HINTCHECK_TEST_SEED ?? 1);

describeOn('HINTCHECK_TEST_URL', 'pg_hint_plan', (url) => {
  const setup = ["LOAD 'pg_hint_plan'", 'SET search_path = depot'];
  // Otherwise a hint also counts by what it does to the generic plan.
  const customPlans = [...setup, 'SET plan_cache_mode = force_custom_plan'];
  const flags = ['--url', url, ...setup.flatMap((statement) => ['--setup', statement])];
  const ask = (sql: string, more: Partial<RunInput> = {}) => run({ url, setup, sql, ...more });
  beforeAll(async () => {
    await sql(url, DEPOT + DEPOT_VIEWS);
    // Otherwise autovacuum may make index-only scans cheaper in the middle of a test.
    await sql(url, 'VACUUM depot.hubs, depot.vans, depot.senders, depot.parcels, depot.stops');
  });

  test('judges each hint, with the log', async () => {
    const { hints } = await ask(`/*+ MergeJoin(p s) SeqScan(parcels) NoBitmapScan(s) */ ${JOIN}`);
    expect(hints.map(({ verdict, engineSays }) => [verdict, engineSays])).toEqual([
      ['effective', 'used'],
      ['ignored', 'unused'],
      ['redundant', 'used'],
    ]);
  });

  test('hints that are switched off stay off, also in the saved plan', async () => {
    const hinted = `/*+ HashJoin(p s) */ ${JOIN}`;
    const result = await ask(hinted, { setup: [...setup, 'SET pg_hint_plan.enable_hint = off'], prune: true });
    const cause = { code: 'hints-disabled', message: 'pg_hint_plan.enable_hint is off on this connection' };
    expect(result.hints).toMatchObject([{ verdict: 'ignored', cause }]);
    expect(result.pruned).toBeUndefined();
    expect(verify({ ...result.plans, sql: hinted }).hints).toMatchObject([{ verdict: 'ignored', cause }]);
  });

  test("the server's own log of statements stays out of the plans", async () => {
    const logging = ["SET log_statement = 'all'", 'SET log_duration = on'];
    const { plans } = await ask(`/*+ MergeJoin(p s) */ ${JOIN}`, { setup: [...setup, ...logging] });
    expect(plans.after).not.toMatch(/EXPLAIN|duration/);
  });

  test('an error belongs to the hint that causes it', async () => {
    const { hints } = await ask(`/*+ MergeJoin(p s) */ ${JOIN.replace('JOIN', 'JOIN [shuffle]')}`);
    expect(hints.map(({ cause }) => cause)).toMatchObject([
      { message: 'the statement fails because of [shuffle]' },
      { code: 'foreign-hint' },
    ]);
  });

  test('each case of parameters has its own verdicts, and the worst leads', async () => {
    const result = await ask('/*+ SeqScan(p) */ SELECT * FROM parcels p WHERE id < $1', {
      setup: customPlans,
      cases: [[90000], [5]],
    });
    expect(result.cases?.map(({ hints }) => hints[0].verdict)).toEqual(['redundant', 'effective']);
    expect(result.hints[0].verdict).toBe('effective');
  });

  describe('which hint did it', () => {
    const overHinted = `/*+ NoHashJoin(p s) NoSeqScan(s) IndexScan(s senders_pkey) */ ${JOIN}`;
    const withSetting = '/*+ NoIndexScan(p) Set(work_mem 8MB) */ SELECT * FROM parcels p WHERE id = 7';

    test('--each', async () => {
      const { each } = await ask(withSetting, { each: true });
      expect(each).toMatchObject([
        { hint: 'NoIndexScan(p)', effect: 'changes-plan', changes: [{ kind: 'scan' }] },
        { hint: 'Set(work_mem 8MB)', effect: 'unseen' },
      ]);
    });

    test('of two hints that cover for each other, --prune keeps the one that is read', async () => {
      const hinted = '/*+ BitmapScan(p parcels_pkey) BitmapScan(p) */ SELECT * FROM parcels p WHERE id = 7';
      const { each, pruned } = await ask(hinted, { each: true, prune: true });
      expect(each?.map(({ effect }) => effect)).toEqual(['none', 'none']);
      expect(pruned).toMatchObject({ needed: ['BitmapScan(p)'], removed: ['BitmapScan(p parcels_pkey)'] });
    });

    test('--prune keeps a setting, and a hint that one case needs', async () => {
      const hinted = '/*+ SeqScan(p) Set(enable_mergejoin off) */ SELECT * FROM parcels p WHERE id < $1';
      const prunedFor = async (...cases: number[][]) =>
        (await ask(hinted, { prune: true, cases, setup: customPlans })).pruned;
      expect(await prunedFor([90000])).toMatchObject({
        removed: ['SeqScan(p)'],
        unseen: ['Set(enable_mergejoin off)'],
      });
      expect(await prunedFor([90000], [5])).toMatchObject({ needed: ['SeqScan(p)'], patch: '' });
    });

    test.each(['\n', '\r\n'])('the patch applies, and keeps the plan (%j)', async (end) => {
      const box = cli({ 'q.sql': `SET work_mem = '8MB';${end}${overHinted.replace('*/ ', `*/${end}`)};${end}` });
      const { stdout, stderr } = await box.run(['run', 'q.sql', '--prune', ...flags]);
      expect(stderr).toContain('The fewest hints found');
      expect(box.spawn('git', ['apply'], stdout).status).toBe(0);
      const pruned = await ask(String(box.read('q.sql')), { prune: true });
      expect(pruned.hints.length).toBeLessThan(3);
      expect(pruned.pruned?.patch).toBe('');
      expect(diff({ before: (await ask(overHinted)).plans.after, after: pruned.plans.after }).changes).toEqual([]);
    });
  });

  test('--save writes what verify reads, and overwrites only when asked', async () => {
    const box = cli({ 'q.sql': `/*+ MergeJoin(p s) */ ${JOIN}` });
    const save = ['run', 'q.sql', '--save', 'plans', '--format', 'json', ...flags];
    const { hints } = JSON.parse((await box.run(save)).stdout);
    const saved = await box.run('verify plans/q.before.txt plans/q.after.txt --sql q.sql -f json'.split(' '));
    expect(JSON.parse(saved.stdout).hints).toEqual(hints);
    writeFileSync(box.path('plans/q.after.txt'), 'mine');
    expect(await box.run(save)).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
    expect(String(box.read('plans/q.after.txt'))).toBe('mine');
    expect((await box.run([...save, '--force'])).status).toBe(0);
    expect(String(box.read('plans/q.after.txt'))).toContain('Merge Join');
    await box.run([...save, '--params', '[]', '--params', '[]']);
    expect(existsSync(box.path('plans/q.case2.after.txt'))).toBe(true);
  });

  describe('pin --url', () => {
    const mergePlan = async () => (await ask(`/*+ MergeJoin(p s) */ ${JOIN}`)).plans.after;

    test('proves its hints', async () => {
      const box = cli({ 'q.sql': JOIN, 'good.txt': await mergePlan() });
      expect(await box.run(['pin', 'good.txt', '--sql', 'q.sql', ...flags])).toMatchObject({
        status: 0,
        stdout: expect.stringContaining('MergeJoin('),
        stderr: expect.stringContaining('with them the server gives it'),
      });
    });

    test("pins today's plan where it is given none", async () => {
      expect((await pinAndProve({ url, setup, sql: JOIN })).proof).toMatchObject({ holds: true, unforced: true });
    });

    test('fails where the plan cannot come back', async () => {
      const plan = (await mergePlan()).replaceAll('parcels_sender', 'parcels_dropped');
      const result = await cli({ 'q.sql': JOIN, 'good.txt': plan }).run([
        'pin',
        'good.txt',
        '--sql',
        'q.sql',
        ...flags,
      ]);
      expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('not proven') });
    });
  });

  test('verdicts on random statements agree with the JSON plans and the log', { timeout: 3_600_000 }, async () => {
    const client = new pg.Client(url);
    await client.connect();
    onTestFinished(() => client.end());
    const server = await new HintPlanServer(client).open();
    const samples = await server.samples(SEED, HINTS);
    const logged = samples.map((sample) => ({ ...sample, after: `${sample.log}\n${sample.after}` }));
    const runs = [
      ['without the schema', await server.score(samples), 0.001, 0.05],
      ['with the schema', await server.score(samples, { schema: [DEPOT + DEPOT_VIEWS] }), 0, 0.01],
      ['with the log', await server.score(logged), 0.001, 0.05],
    ] as const;
    for (const [name, score] of runs) process.stderr.write(`${name}: ${JSON.stringify(figuresOf(score), null, 2)}\n`);
    for (const [name, score, falseAlarms, abstentions] of runs) {
      const texts = (list: Score['hints']) => list.map(({ sample, report }) => `${report.text} in ${sample.sql}`);
      expect(texts([...score.falsePasses, ...score.wrongPasses]), name).toEqual([]);
      expect(
        score.falseAlarms.length / score.working.length,
        `${name}: ${texts(score.falseAlarms)}`,
      ).toBeLessThanOrEqual(falseAlarms);
      expect(score.abstentions.length / score.showable.length, name).toBeLessThanOrEqual(abstentions);
      expect(score.failedFixes.length / score.fixes.length, name).toBeLessThan(0.25);
    }
  });
});
