import { afterAll, beforeAll, expect, test } from 'vitest';
import { readAdvice } from '../../src/hints/languages/advice.js';
import { printAdvice, TAGS } from '../../src/hints/languages/advice-tags.js';
import { pin, verify } from '../../src/index.js';
import { COSTS, type Dice, dice, type Fleet, generatedIn, randomQuery, startFleet, treeOf } from './fleet.js';

// PostgreSQL itself is the judge here. What it says about a plan is cut off before hintcheck sees the plan.
const QUERIES = Number(process.env.HINTCHECK_JUDGE_QUERIES ?? 300);
const SEED = Number(process.env.HINTCHECK_JUDGE_SEED ?? 19);
const DESCRIBED = 'COSTS OFF, VERBOSE, PLAN_ADVICE';

let fleet: Fleet;
let cases: Awaited<ReturnType<typeof planned>>[];

async function planned(random: Dice) {
  const query = randomQuery(random);
  const [costs, otherCosts] = [random.below(COSTS.length), 1 + random.below(COSTS.length - 1)];
  const settings = { ...query.features, ...COSTS[costs] };
  const otherSettings = { ...query.features, ...COSTS[(costs + otherCosts) % COSTS.length] };
  const plan = await fleet.explain(query.sql, { settings, options: DESCRIBED });
  const other = await fleet.explain(query.sql, { settings: otherSettings, options: DESCRIBED });
  return { ...query, settings, otherSettings, plan, other };
}

beforeAll(async () => {
  fleet = await startFleet();
  const random = dice(SEED);
  cases = [];
  while (cases.length < QUERIES) cases.push(await planned(random));
}, 300_000);

afterAll(() => fleet.stop());

function requestsIn(advice: string) {
  return readAdvice(advice, { start: 0, end: advice.length }).map(
    ({ demand, text }) => (demand && printAdvice(demand)) ?? text,
  );
}

/** The order of a set's names and an index's schema do not change what is asked. */
function normal(request: string) {
  const sorted = (names: string) => names.split(' ').sort().join(' ');
  if (request.startsWith('JOIN_ORDER')) return request.replace(/(?<=\{)[^}]*/g, sorted);
  return request.replace(' public.', ' ').replace(/(?<=\(\()[^)]*/, sorted);
}

/** Such a join prints just as that of the whole tables, which is what we then ask for. */
function joinsLonePartitions(plan: string) {
  const orders = generatedIn(plan).match(/JOIN_ORDER\(\S+\/\S+/g) ?? [];
  return orders.filter((order) => order.includes('_low')).length > orders.length / 2;
}

function tally(title: string, counts: Record<string, number>) {
  if (process.env.HINTCHECK_JUDGE_QUERIES) console.log(title, counts);
}

test('the queries bring out every kind of advice that this server can follow', () => {
  const seen = cases.map(({ plan, other }) => generatedIn(plan) + generatedIn(other)).join('');
  const unseen = [...TAGS.keys()].filter((tag) => !new RegExp(`\\b${tag}\\(`).test(seen));
  expect(unseen.filter((tag) => !['FOREIGN_JOIN', 'TID_SCAN', 'DO_NOT_SCAN'].includes(tag))).toEqual([]);
  for (const form of ['PARTITIONWISE((', '#2', '@', '/public.', '{']) expect(seen).toContain(form);
});

test("our reading of a plan agrees with the server's Generated Plan Advice", () => {
  const counts = { generated: 0, confirmed: 0, derived: 0 };
  const wrong = cases.flatMap(({ sql, plan }) => {
    const theirs = new Set(requestsIn(generatedIn(plan)).map(normal));
    const ours = requestsIn(pin({ plan: treeOf(plan), sql, as: 'advice' }).hints.join(' ')).map(normal);
    const { hints } = verify({ after: treeOf(plan), sql, advice: generatedIn(plan) });
    counts.generated += hints.length;
    counts.confirmed += hints.filter(({ verdict }) => verdict === 'satisfied').length;
    counts.derived += ours.filter((request) => theirs.has(request)).length;
    const denied = hints.filter(({ verdict }) => verdict !== 'satisfied' && verdict !== 'unverifiable');
    const invented = joinsLonePartitions(plan) ? [] : ours.filter((request) => !theirs.has(request));
    return denied.length + invented.length > 0
      ? [{ sql, plan, invented, denied: denied.map(({ text, summary }) => `${text}: ${summary}`) }]
      : [];
  });
  tally('decisions', counts);
  expect(wrong).toEqual([]);
  expect(counts.confirmed / counts.generated).toBeGreaterThan(0.8);
  expect(counts.derived / counts.generated).toBeGreaterThan(0.8);
});

/** Pieces of another plan's advice, which can be met, and made-up requests, which mostly cannot. */
function randomAdvice({ pick, below, oneIn }: Dice, aliases: string[], other: string) {
  const possible = requestsIn(generatedIn(other));
  const names = [
    ...aliases,
    ...aliases,
    ...(generatedIn(other).match(/(?<=[( ])[a-z]\w?\d*(?:[#/@][^ )}]+)?(?=[ )])/g) ?? []),
    'nobody',
  ];
  const name = () => pick(names);
  const madeUp = () => {
    const [tag, { takes }] = pick([...TAGS]);
    const pair = `${name()} ${name()}`;
    const order = pick([
      name(),
      pair,
      `${pair} ${name()}`,
      `${name()} (${pair})`,
      `{${pair}} ${name()}`,
      `${name()} {${pair}}`,
    ]);
    const index = `${name()} ${pick(['', 'public.', 'other.'])}${pick(['depot', 'truck', 'trip'])}_${pick(['pkey', 'ref_idx'])}`;
    const lists = {
      names: name(),
      indexes: index,
      sets: oneIn(3) ? `(${pair})` : name(),
      joins: `(${pair})`,
      tree: order,
    };
    return oneIn(6) ? `JOIN_ORDER(${order})` : `${tag}(${lists[takes]})`;
  };
  return Array.from({ length: 3 + below(5) }, () => (oneIn(3) ? pick(possible) : madeUp())).join(' ');
}

test("our verdicts agree with the server's feedback", async () => {
  const random = dice(SEED + 1);
  const counts = {
    requests: 0,
    met: 0,
    abstained: 0,
    abstainedWithFeedback: 0,
    deniedWithoutSql: 0,
    passedWithoutSql: 0,
  };
  const wrong = [];
  for (const { sql, aliases, settings, plan, other } of cases) {
    const advice = randomAdvice(random, aliases, other);
    const after = await fleet.explain(sql, { advice, settings, options: `COSTS OFF, VERBOSE ${random.oneIn(2)}` });
    const informed = verify({ before: treeOf(plan), after, sql, advice });
    counts.deniedWithoutSql += verify({ after }).hints.filter(
      ({ verdict, engineSays }) => engineSays === 'used' && verdict !== 'satisfied',
    ).length;
    counts.passedWithoutSql += verify({ before: treeOf(plan), after: treeOf(after), advice }).hints.filter(
      ({ verdict }, index) => /effective|redundant/.test(verdict) && informed.hints[index].engineSays === 'unused',
    ).length;
    const blind = verify({ after: treeOf(after), sql, advice });
    for (const [index, { text, verdict, summary }] of blind.hints.entries()) {
      const { engineSays, verdict: withFeedback } = informed.hints[index] ?? {};
      counts.requests++;
      counts.met += Number(engineSays === 'used');
      counts.abstained += Number(verdict === 'unverifiable');
      counts.abstainedWithFeedback += Number(withFeedback === 'unverifiable');
      const agrees = verdict === 'unverifiable' || engineSays === (verdict === 'satisfied' ? 'used' : 'unused');
      if (!agrees || (withFeedback === 'ignored') !== (engineSays === 'unused'))
        wrong.push({ sql, after, text, verdict, withFeedback, summary, engineSays });
    }
  }
  tally('verdicts', counts);
  expect(wrong).toEqual([]);
  expect(counts.met / counts.requests).toBeGreaterThan(0.25);
  expect(1 - counts.abstained / counts.requests).toBeGreaterThan(0.8);
  expect([counts.deniedWithoutSql, counts.passedWithoutSql]).toEqual([0, 0]);
  expect(counts.abstainedWithFeedback).toBe(0);
}, 300_000);

test('pinned advice brings the plan back under other costs', async () => {
  const counts = { moved: 0, whole: 0, back: 0, backByServer: 0 };
  const wrong = [];
  const described = (plan: string) => requestsIn(generatedIn(plan)).map(normal).sort().join(' ');
  for (const { sql, otherSettings: settings, plan, other } of cases) {
    if (described(plan) === described(other)) continue;
    counts.moved++;
    const replan = async (advice: string) =>
      described(await fleet.explain(sql, { advice, settings, options: DESCRIBED })) === described(plan);
    const { hints, warnings } = pin({ plan: treeOf(plan), sql, as: 'advice' });
    const isBack = await replan(hints.join(' '));
    const isBackByServer = await replan(pin({ plan, sql, as: 'advice' }).hints.join(' '));
    counts.whole += Number(warnings.length === 0);
    counts.back += Number(isBack);
    counts.backByServer += Number(isBackByServer);
    if (!isBack && isBackByServer && warnings.length === 0 && !joinsLonePartitions(plan))
      wrong.push({ sql, plan, hints });
  }
  tally('pins', counts);
  expect(wrong).toEqual([]);
  expect(counts.moved).toBeGreaterThan(QUERIES / 2);
  expect(counts.back / counts.moved).toBeGreaterThan(0.75);
  expect(counts.backByServer / counts.moved).toBeGreaterThan(0.9);
}, 300_000);
