import { describe, expect, test } from 'vitest';
import * as hintcheck from '../../src/index.js';
import { aggregate, explain, join, scan } from '../plan/sketch.js';

const pin = (input) => hintcheck.pin({ ...input, dialect: 'starrocks' });
const [trips, vans, depots] = [scan('trips'), scan('vans'), scan('depots')];
const starrocks = (sketch) => explain('starrocks', sketch);
const tripsAndVans = join(trips, vans, { key: 'van_id = v_id' });
/** ((trips vans) depots) */
const CHAIN = starrocks(join(tripsAndVans, depots, { key: 'depot_id = d_id', move: 'shuffle' }));
/** (trips (vans depots)) */
const BUSHY = starrocks(join(trips, join(vans, depots, { key: 'depot_id = d_id' }), { key: 'van_id = v_id' }));

const LINKS = 'van_id = v_id AND depot_id = d_id';
const JOINS = 'trips JOIN [BROADCAST] vans ON van_id = v_id JOIN [SHUFFLE] depots ON depot_id = d_id';
const messages = ({ warnings }) => warnings.map(({ message }) => message).join('\n');

test.each([
  ['commas', CHAIN, `SELECT 1 FROM depots, vans, trips WHERE ${LINKS}`, `SELECT 1 FROM ${JOINS}`],
  [
    'filters, which stay',
    CHAIN,
    `SELECT 1 FROM depots, vans, trips WHERE km BETWEEN 1 AND 2 AND (${LINKS}) AND (a || b) AND km < rand() + v_id LIMIT 1`,
    `SELECT 1 FROM ${JOINS} WHERE km BETWEEN 1 AND 2 AND (a || b) AND km < rand() + v_id LIMIT 1`,
  ],
  [
    'a CASE over a column called end, which stays whole',
    CHAIN,
    `SELECT 1 FROM depots, vans, trips WHERE CASE WHEN end > 1 AND vans.a = trips.b AND km THEN end END AND ${LINKS}`,
    `SELECT 1 FROM ${JOINS} WHERE CASE WHEN end > 1 AND vans.a = trips.b AND km THEN end END`,
  ],
  [
    'words that no blank parts from it',
    CHAIN,
    `SELECT*FROM\`depots\`, vans, trips WHERE(${LINKS})LIMIT 1`,
    `SELECT \`depots\`.*, vans.*, trips.* FROM ${JOINS.replace('] depots', '] `depots`')} LIMIT 1`,
  ],
  [
    'what a table is read from',
    CHAIN,
    `SELECT 1 FROM depots PARTITION (p1), vans TABLET (1, 2), trips WHERE ${LINKS}`,
    `SELECT 1 FROM ${JOINS.replace('] vans', '$& TABLET (1, 2)').replace('] depots', '$& PARTITION (p1)')}`,
  ],
  [
    'a bushy tree',
    BUSHY,
    `SELECT 1 FROM depots, vans, trips WHERE ${LINKS}`,
    'SELECT 1 FROM trips JOIN [BROADCAST] (vans JOIN [BROADCAST] depots ON depot_id = d_id) ON van_id = v_id',
  ],
  [
    '*, whose columns keep their order',
    CHAIN,
    `SELECT *, count(*) OVER () FROM depots, vans, trips WHERE ${LINKS}`,
    `SELECT depots.*, vans.*, trips.*, count(*) OVER () FROM ${JOINS}`,
  ],
  [
    'bare columns that come to see another table',
    CHAIN,
    'SELECT 1 FROM depots JOIN vans `v` ON depot_id = d_id JOIN trips ON van_id = v_id',
    'SELECT 1 FROM trips JOIN [BROADCAST] vans `v` ON van_id = v_id JOIN [SHUFFLE] depots ON `v`.depot_id = depots.d_id',
  ],
  [
    'a key that is only implied',
    starrocks(join(join(trips, depots, { key: 'van_id = d_id', move: 'shuffle' }), vans, { key: 'van_id = v_id' })),
    'SELECT 1 FROM vans, depots, trips WHERE van_id = v_id AND v_id = d_id',
    'SELECT 1 FROM trips JOIN [SHUFFLE] depots ON van_id = d_id JOIN [BROADCAST] vans ON van_id = v_id AND v_id = d_id',
  ],
  [
    'an outer join with its sides swapped, which takes no broadcast',
    starrocks(join(vans, trips, { key: 'v_id = van_id' })),
    'SELECT 1 FROM trips t LEFT JOIN vans v ON t.van_id = v.v_id AND v.seats > 2 WHERE v.seats = t.km',
    'SELECT 1 FROM vans v RIGHT JOIN [UNREORDER] trips t ON t.van_id = v.v_id AND v.seats > 2 WHERE v.seats = t.km',
  ],
  [
    'a subquery that moves, and is rewritten itself',
    starrocks(join(aggregate(tripsAndVans, 1), depots, { key: 'depot_id = d_id' })),
    'SELECT 1 FROM depots d, (SELECT depot_id FROM vans, trips WHERE van_id = v_id GROUP BY 1) x WHERE x.depot_id = d.d_id',
    'SELECT 1 FROM (SELECT depot_id FROM trips JOIN [BROADCAST] vans ON van_id = v_id GROUP BY 1) x JOIN [BROADCAST] depots d ON x.depot_id = d.d_id',
  ],
])('rewrites FROM: %s', (_, plan, sql, expected) => {
  const pinned = pin({ plan, sql });
  expect(pinned.sql).toBe(expected);
  expect(pin({ plan, sql: expected })).toMatchObject({ sql: expected });
});

test('keeps the layout, the case, the line ends and the comments, and shows the change', () => {
  const sql = ['select 1', 'from depots, -- all */ of them', '  vans, trips', `where ${LINKS}`, '  and km > 5;', ''];
  const pinned = pin({ plan: CHAIN, sql: sql.join('\r\n'), fileName: 'q.sql' });
  expect(pinned.sql.split('\r\n')).toEqual([
    'select 1',
    'from trips',
    '  join [BROADCAST] vans on van_id = v_id',
    '  join [SHUFFLE] depots /* all * / of them */ on depot_id = d_id',
    'where km > 5;',
    '',
  ]);
  expect(pinned.patch).toMatch(/^--- a\/q\.sql\n[\s\S]*\n-from depots,[\s\S]*\n\+from trips/);
});

test('has no patch where FROM stays', () => {
  expect(pin({ plan: CHAIN, sql: `SELECT 1 FROM ${JOINS.replace(/\[\w+\] /g, '')}` }).patch).toBeUndefined();
});

test('from another plan, a new FROM is pinned whole; from the same plan, it stays', () => {
  const sql = `SELECT 1 FROM depots, vans, trips WHERE ${LINKS}`;
  const from = starrocks(join(tripsAndVans, depots, { key: 'depot_id = d_id' }));
  expect(pin({ plan: CHAIN, from, sql }).sql).toBe(`SELECT 1 FROM ${JOINS}`);
  expect(pin({ plan: CHAIN, from: CHAIN, sql })).toMatchObject({ sql, warnings: [] });
});

describe('leaves FROM alone, and writes no hint that would freeze it', () => {
  const [vansFirst, last] = ['SELECT 1 FROM vans v JOIN trips t', 'JOIN depots d ON v.depot_id = d.d_id'];
  const unknownColumn =
    'SELECT 1 FROM depots d JOIN vans v ON v.depot_id = d.d_id AND seats > 1 JOIN trips t ON t.van_id = v.v_id';

  test.each([
    [`${vansFirst} USING (v_id) ${last}`, 'USING'],
    [`${vansFirst} ON t.van_id = v.v_id AND t.km > ? ${last}`, 'placeholders'],
    [`SELECT 1 FROM (SELECT * FROM vans WHERE a = %s) v JOIN trips t ON t.van_id = v.v_id ${last}`, 'placeholders'],
    [`${vansFirst} ON t.van_id = v.v_id AND rand() < 0.5 ${last}`, 'volatile'],
    [`SELECT 1 FROM vans v LEFT SEMI JOIN trips t ON t.van_id = v.v_id ${last}`, 'semi'],
    [`SELECT 1 FROM vans v JOIN LATERAL (SELECT * FROM trips) t ON t.van_id = v.v_id ${last}`, 'LATERAL'],
    [`SELECT * EXCLUDE (km) FROM vans v JOIN trips t ON t.van_id = v.v_id ${last}`, 'columns of its *'],
    [`SELECT 1 FROM trips t LEFT JOIN (vans v ${last}) ON t.van_id = v.v_id WHERE d.d_id > 0`, 'outer join'],
    [unknownColumn, 'which table has seats'],
  ])('%s', (sql, reason) => {
    const pinned = pin({ plan: CHAIN, sql });
    expect(pinned).toMatchObject({ sql, hints: [] });
    expect(messages(pinned)).toContain(reason);
  });

  test('unless the schema says whose the column is', () => {
    const schema = 'CREATE TABLE vans (v_id int, depot_id int, seats int)';
    expect(pin({ plan: CHAIN, sql: unknownColumn, schema }).sql).toContain('ON v.seats > 1 AND t.van_id');
  });
});

test('hints no join above one that a subquery brings', () => {
  const filtered = join(tripsAndVans, aggregate(scan('repairs'), 1), { key: 'v_id = r_van' });
  const plan = starrocks(join(filtered, depots, { key: 'depot_id = d_id' }));
  const sql = `SELECT 1 FROM depots, vans, trips WHERE ${LINKS} AND v_id IN (SELECT r_van FROM repairs)`;
  expect(pin({ plan, sql }).hints).toEqual(['JOIN [BROADCAST] vans']);
});
