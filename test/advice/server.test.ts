import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parsePlan, pin, verify } from '../../src/index.js';
import { pinAndProve } from '../../src/live/prove.js';
import { run } from '../../src/live/run.js';
import { dice, type Fleet, startFleet, treeOf } from './fleet.js';

let fleet: Fleet;

beforeAll(async () => {
  fleet = await startFleet();
});

afterAll(() => fleet.stop());

test('we and the server take the same texts for advice', async () => {
  const { pick, below, oneIn } = dice(7);
  const tags = [
    'SEQ_SCAN',
    'join_order',
    'Hash_Join',
    'INDEX_SCAN',
    'FOREIGN_JOIN',
    'NO_GATHER',
    'DO_NOT_SCAN',
    'SeqScan',
  ];
  const sound = [
    'a',
    'b',
    'a',
    'b',
    '"A b"',
    'gather',
    'é$',
    'a#2',
    'a/s.p',
    'a@q',
    '(a b)',
    '(a)',
    '{a b}',
    '/* c */',
  ];
  const odd = ['(', ')', '()', '{}', '{(a)}', ',', '#', '#0', '#1_0', '/p', '.', '@', '""', '"', '/*', '--', '7', ';'];
  const words = () => Array.from({ length: below(4) }, () => pick(oneIn(7) ? odd : sound)).join(' ');
  const accepted = [];
  for (let turn = 0; turn < 600; turn++) {
    const advice = Array.from(
      { length: 1 + below(2) },
      () => `${pick(tags)}(${words()})${oneIn(12) ? pick(odd) : ''}`,
    ).join(' ');
    const theirs = await fleet.db
      .query("SELECT set_config('pg_plan_advice.advice', $1, true)", [advice])
      .then(Boolean, () => false);
    const ours = verify({ after: 'Seq Scan on trip a', advice }).hints.every(({ verdict }) => verdict !== 'invalid');
    expect([advice, ours]).toEqual([advice, theirs]);
    if (ours) accepted.push(advice);
  }
  expect(accepted.length).toBeGreaterThan(100);
  expect(accepted.length).toBeLessThan(500);
});

describe('without feedback, a name means what it means to the server', () => {
  const GROUPED = 'SELECT * FROM depot d JOIN (SELECT ref, count(*) FROM truck k GROUP BY 1) s ON s.ref = d.id';
  const TWICE = 'SELECT * FROM depot d JOIN (SELECT * FROM truck d) s ON s.ref = d.id';

  test.each([
    [GROUPED, 'SEQ_SCAN(k@s)', 'satisfied'],
    [GROUPED, 'SEQ_SCAN(k)', 'ignored SEQ_SCAN(k@s)'],
    [GROUPED, 'MERGE_JOIN_PLAIN(s)', 'satisfied'],
    [TWICE, 'INDEX_SCAN(d#2 public.truck_ref_idx)', 'satisfied'],
    [TWICE, 'INDEX_SCAN(d#2 shop.truck_ref_idx)', 'ignored'],
    ['SELECT * FROM fuel f', 'SEQ_SCAN(f)', 'ignored'],
    ['SELECT * FROM fuel f WHERE id < 9', 'SEQ_SCAN(f/public.fuel_low)', 'satisfied'],
    ['SELECT * FROM fuel f', 'SEQ_SCAN(f/shop.fuel_low)', 'ignored SEQ_SCAN(f/public.fuel_low)'],
    ["SELECT * FROM trip t WHERE ctid = '(0,1)'", 'TID_SCAN(t)', 'satisfied'],
    ['SELECT (SELECT avg(n) FROM trip t) FROM trip t', 'SEQ_SCAN(t@expr_1)', 'satisfied'],
    ['SELECT * FROM busy b', 'SEQ_SCAN(trip@b)', 'unverifiable'],
    ['SELECT id FROM trip t UNION SELECT id FROM truck k', 'SEQ_SCAN(k@setop_2)', 'unverifiable'],
  ])('%s with %s: %s', async (sql, advice, want) => {
    const after = await fleet.explain(sql, { advice, options: 'COSTS OFF, VERBOSE' });
    const [blind] = verify({ after: treeOf(after), sql, advice }).hints;
    expect([blind?.verdict, blind?.fix?.text].join(' ').trim()).toBe(want);
    expect(verify({ after }).hints[0]?.verdict).toBe(want.startsWith('ignored') ? 'ignored' : 'satisfied');
  });
});

test.each(['text', 'json', 'yaml'])('both blocks are read in the format %s', async (format) => {
  const sql = 'SELECT max(id) FROM trip';
  const options = `FORMAT ${format}, ANALYZE, PLAN_ADVICE`;
  const before = await fleet.explain(sql, { options });
  const after = await fleet.explain(sql, { options, advice: 'DO_NOT_SCAN(trip@minmax_1)' });
  expect(verify({ before, after }).hints).toMatchObject([{ verdict: 'effective', engineSays: 'used' }]);
  expect(pin({ plan: before, as: 'advice' }).hints).toEqual([
    'INDEX_ONLY_SCAN(trip@minmax_1 public.trip_pkey)',
    'NO_GATHER(trip@minmax_1)',
    'DO_NOT_SCAN(trip)',
  ]);
});

test.each([
  ['SELECT (SELECT avg(n) FROM trip)', 'COSTS OFF', 19],
  ['SELECT * FROM depot d WHERE n = 1 OR EXISTS (SELECT FROM trip WHERE ref = d.id)', 'COSTS OFF', 19],
  ['SELECT ARRAY(SELECT n FROM trip)', 'FORMAT json', 19],
  ['SELECT * FROM depot WHERE false', 'COSTS OFF', 19],
  ['SELECT * FROM depot', 'PLAN_ADVICE', 19],
  ['SELECT * FROM depot', 'ANALYZE', 18],
  ['SELECT rank() OVER (ORDER BY n) FROM depot', 'COSTS OFF', 18],
])('the wording of %s under %s is from version %i on', async (sql, options, from) => {
  expect(parsePlan(await fleet.explain(sql, { options })).versions).toEqual({ from });
});

describe('on a connection', () => {
  const sql = 'SELECT * FROM busy b JOIN fuel f ON f.id = b.id JOIN depot d ON d.id = f.ref';

  test('run says which advice mattered', async () => {
    const { hints } = await run({ url: fleet.url, sql, advice: 'MERGE_JOIN_PLAIN(f) NO_GATHER(f) SEQ_SCAN(f)' });
    expect(hints.map(({ verdict }) => verdict)).toEqual(['effective', 'redundant', 'ignored']);
  });

  test('run blames the advice that the server refuses', async () => {
    const { hints } = await run({ url: fleet.url, sql, advice: 'NO_GATHER(f) SEQ_SCAN(f, b)' });
    expect(hints.map(({ verdict }) => verdict)).toEqual(['ignored', 'invalid']);
  });

  test('pin proves advice with the names that only the server knows, and run reads its SQL', async () => {
    const pinned = await pinAndProve({ url: fleet.url, sql, as: 'advice' });
    expect(pinned).toMatchObject({ proof: { holds: true }, warnings: [] });
    expect(pinned.hints.join(' ')).toMatch(/trip@b.*f\/public\.fuel_low/);
    const { hints, warnings } = await run({ url: fleet.url, sql: pinned.sql ?? '' });
    expect(new Set(hints.map(({ verdict }) => verdict))).toEqual(new Set(['redundant']));
    expect(warnings).toEqual([]);
  });
});
