// A schema, and seeded random queries on it.

export const DEPOT = `
DROP SCHEMA IF EXISTS depot CASCADE;
CREATE SCHEMA depot;
SET search_path = depot;
CREATE TABLE hubs AS SELECT g AS id, g % 5 AS zone, 'hub ' || g AS name FROM generate_series(1, 40) g;
CREATE TABLE vans AS SELECT g AS id, g % 40 + 1 AS hub_id, g % 9 AS size FROM generate_series(1, 600) g;
CREATE TABLE senders AS SELECT g AS id, g * 7 % 40 + 1 AS hub_id, g % 50 AS tier FROM generate_series(1, 3000) g;
CREATE TABLE parcels AS
  SELECT g AS id, g * 13 % 3000 + 1 AS sender_id, g % 600 + 1 AS van_id, g * 31 % 1000 AS weight
  FROM generate_series(1, 20000) g;
CREATE TABLE stops (id int, parcel_id int, hub_id int, day int) PARTITION BY RANGE (day);
CREATE TABLE stops_early PARTITION OF stops FOR VALUES FROM (0) TO (50);
CREATE TABLE stops_late PARTITION OF stops FOR VALUES FROM (50) TO (100);
INSERT INTO stops SELECT g, g * 17 % 20000 + 1, g % 40 + 1, g % 100 FROM generate_series(1, 24000) g;
ALTER TABLE hubs ADD PRIMARY KEY (id);
ALTER TABLE vans ADD PRIMARY KEY (id);
ALTER TABLE senders ADD PRIMARY KEY (id);
ALTER TABLE parcels ADD PRIMARY KEY (id);
CREATE INDEX senders_hub ON senders (hub_id);
CREATE INDEX parcels_sender ON parcels (sender_id);
CREATE INDEX parcels_weight ON parcels (weight);
CREATE INDEX stops_parcel ON stops (parcel_id);
ANALYZE hubs, vans, senders, parcels, stops;`;

export const FILTERS: Record<string, [column: string, most: number][]> = {
  hubs: [
    ['id', 40],
    ['zone', 5],
  ],
  vans: [
    ['id', 600],
    ['size', 9],
  ],
  senders: [
    ['id', 3000],
    ['hub_id', 40],
    ['tier', 50],
  ],
  parcels: [
    ['id', 20000],
    ['weight', 1000],
    ['sender_id', 3000],
  ],
  stops: [
    ['day', 100],
    ['parcel_id', 20000],
  ],
};

/** Each is a column of one table that refers to the id of another. */
export const REFERENCES = [
  ['vans', 'hub_id', 'hubs'],
  ['senders', 'hub_id', 'hubs'],
  ['parcels', 'sender_id', 'senders'],
  ['parcels', 'van_id', 'vans'],
  ['stops', 'parcel_id', 'parcels'],
  ['stops', 'hub_id', 'hubs'],
];

export function dice(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <T>(items: readonly T[]) => items[below(items.length)];
  const shuffled = <T>(items: readonly T[]) =>
    items
      .map((item) => ({ item, place: below(1000) }))
      .sort((one, other) => one.place - other.place)
      .map(({ item }) => item);
  return { below, pick, shuffled, chance: (percent: number) => below(100) < percent };
}

export type Dice = ReturnType<typeof dice>;

/** Up to four joined tables with filters; at times a subquery, an aggregate, a limit, a CTE or a UNION. */
export function randomQuery({ below, pick, chance }: Dice) {
  const relations = [{ table: pick(Object.keys(FILTERS)), alias: 'a' }];
  const filterOn = ({ table, alias }: (typeof relations)[number]) => {
    const [column, most] = pick(FILTERS[table]);
    return `${alias}.${column} ${pick(['=', '<', '<', '>'])} ${below(chance(50) ? most : most / 10) + 1}`;
  };
  const neighbour = (alias: string) => {
    const known = pick(relations);
    const [child, column, parent] = pick(REFERENCES.filter((reference) => reference.includes(known.table)));
    return child === known.table
      ? { table: parent, alias, on: `${known.alias}.${column} = ${alias}.id` }
      : { table: child, alias, on: `${alias}.${column} = ${known.alias}.id` };
  };
  let from = `${relations[0].table} a`;
  for (const alias of ['b', 'c', 'd'].slice(0, below(4))) {
    const next = neighbour(alias);
    from += ` ${chance(25) ? pick(['LEFT JOIN', 'LEFT JOIN', 'RIGHT JOIN', 'FULL JOIN']) : 'JOIN'} ${next.table} ${alias} ON ${next.on}`;
    relations.push(next);
  }
  const where = ['true', ...relations.filter(() => chance(55)).map(filterOn)];
  const columns = relations.map(({ alias }) => `${alias}.id`).join(', ');
  if (chance(20)) {
    const inner = neighbour('e');
    where.push(
      `${pick(['', '', 'NOT '])}EXISTS (SELECT FROM ${inner.table} e WHERE ${inner.on} AND ${filterOn(inner)})`,
    );
    relations.push(inner);
  }
  const [list, tail] = pick([
    [columns, ''],
    [columns, ''],
    ['count(*)', ''],
    ['a.id, count(*)', ' GROUP BY a.id'],
    [columns, ' ORDER BY a.id LIMIT 20'],
  ]);
  if (chance(15)) {
    const inner = neighbour('f');
    where.push(
      `a.id > (SELECT count(*) FROM ${inner.table} f WHERE ${chance(50) && inner.on.includes('a.') ? inner.on : filterOn(inner)})`,
    );
    relations.push(inner);
  }
  const sql = `SELECT ${list} FROM ${from} WHERE ${where.join(' AND ')}${tail}`;
  const twin = { table: pick(Object.keys(FILTERS)), alias: pick(['a', 'u']) };
  const wrapped = pick([
    `WITH w AS MATERIALIZED (${sql}) SELECT 1 FROM w`,
    `SELECT 1 FROM (${sql}) w UNION ALL SELECT 1 FROM ${twin.table} ${twin.alias} WHERE ${filterOn(twin)}`,
  ]);
  return { sql: chance(20) ? wrapped : sql, relations };
}
