import { expect, test } from 'vitest';
import { check } from '../../src/gate/index.js';
import { inProject } from '../cli/sandbox.js';
import { baselines, read, repository, write } from './repository.js';

/** Its baselines are as hintcheck 0.1.0 wrote them. */
const RELEASED = inProject('test/samples/format-1');

const messages = async () => (await check()).queries.flatMap(({ issues }) => issues.map(({ message }) => message));

async function afterEdit(query, from, to) {
  repository({}, RELEASED);
  const name = `sql/${query}.after.txt`;
  expect(read(name)).toContain(from);
  write({ [name]: read(name).replaceAll(from, to) });
  return messages();
}

test('unchanged plans pass, before and after --update rewrites their baselines', async () => {
  repository({}, RELEASED);
  expect(await messages()).toEqual([]);
  expect((await check({ update: true })).summary.written).toBe(5);
  for (const text of Object.values(baselines())) expect(text).toContain('format: 2');
  expect(await messages()).toEqual([]);
});

test.each([
  ['numbered', 'van_idx', 'day_idx', /index scan using \*_van_idx → index scan using trips_v2_day_idx/],
  ['own-index', 'Index Scan using by_van', 'Seq Scan', /index scan → seq scan/],
  ['parallel', 'Planned: 2', 'Planned: 4', /2 workers → 4 workers/],
  ['parallel', 'Nested Loop', 'Merge Join', /nested loop → merge join/],
  ['cloudberry-partitions', 'Broadcast Motion', 'Redistribute Motion', /vans is now redistributed \(was broadcast\)/],
  ['cloudberry-partitions', 'Seq Scan on trips', 'Index Scan using by_van on trips', /trips: seq scan → index scan/],
  ['doris-union', 'JOIN(BROADCAST)', 'JOIN(PARTITIONED)', /broadcast join → shuffle join/],
])('%s: a change from %s to %s is still caught', async (query, from, to, message) => {
  expect(await afterEdit(query, from, to)).toEqual([expect.stringMatching(message)]);
});

test.each([
  ['own-index', 'by_van', 'by_day'],
  ['parallel', 'HashAggregate', 'GroupAggregate'],
])('%s: a change from %s to %s was never recorded, so it is no failure', async (query, from, to) => {
  expect(await afterEdit(query, from, to)).toEqual([]);
});

test('a verdict that 0.1 gave on a guess fails no unchanged query', async () => {
  const plan = `Hash Join
  ->  Hash Join
        ->  Seq Scan on trips t
        ->  Seq Scan on vans v
  ->  Seq Scan on depots d
`;
  const sql = '/*+ HashJoin(t v d) */ SELECT * FROM recent_trips, depots d';
  repository({ 'hintcheck.yaml': 'dialect: postgres\nqueries: q.sql\n', 'q.sql': sql, 'q.after.txt': plan });
  await check({ update: true });
  const inFormat1 = read('.hintcheck/q.sql.yaml')
    .replace('format: 2', 'format: 1')
    .replace(/^decisions:.*/ms, '');
  write({ '.hintcheck/q.sql.yaml': inFormat1.replace('unverifiable', 'satisfied') });
  const lost = async () => (await check()).queries[0]?.issues.find(({ code }) => code === 'no-longer-verified');
  expect(await lost()).toMatchObject({ severity: 'warning' });
  write({ 'q.after.txt': `${plan}Planning Time: 1 ms\n` });
  expect(await lost()).toMatchObject({ severity: 'error' });
});
