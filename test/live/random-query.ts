// Seeded random statements on the depot schema, in the shapes that applications and ORMs write.
// Each shape states what the planner makes of it, so a statement comes with its query levels.
import { type Dice, dice, FILTERS, REFERENCES } from './depot.js';

/** What a join hint can name. `leaves` are its scans in the plan, each as `alias:table`. */
export interface Member {
  name: string;
  table?: string;
  leaves: string[];
  /** It is a child of an Append, and so answers to its table's name too. */
  isAppended?: boolean;
}

export interface RandomQuery {
  sql: string;
  /** The relations that are joined with each other, in the order written. */
  levels: Member[][];
  /** Every alias, also those that the planner merges away. */
  aliases: string[];
}

/** A FROM item with the columns of `table`, and what it adds to the level around it. */
interface Item {
  sql: string;
  alias: string;
  table: string;
  members: Member[];
}

/** A query with the columns of `table`. One that is `apart` is a level of its own. */
interface Subquery {
  sql: string;
  table: string;
  members: Member[];
  apart?: boolean;
}

type View = Subquery & Omit<RandomQuery, 'sql'> & { name: string; options: string };

const COLUMNS: Record<string, string[]> = {
  hubs: ['id', 'zone'],
  vans: ['id', 'hub_id', 'size'],
  senders: ['id', 'hub_id', 'tier'],
  parcels: ['id', 'sender_id', 'van_id', 'weight'],
  stops: ['id', 'parcel_id', 'hub_id', 'day'],
};
const TABLES = Object.keys(COLUMNS);
const leavesOf = (members: Member[]) => members.flatMap(({ leaves }) => leaves);

/** The branches of an Append count a scan once, as partitions do. */
export function appended(branches: string[][]) {
  const count = (leaves: string[], leaf: string) => leaves.filter((one) => one === leaf).length;
  return [...new Set(branches.flat())].flatMap((leaf) =>
    Array<string>(Math.max(...branches.map((leaves) => count(leaves, leaf)))).fill(leaf),
  );
}

class Writer {
  levels: Member[][] = [];
  aliases: string[] = [];
  ctes: string[] = [];
  roll: Dice;
  views: View[];
  version: number;
  /** Starts each new alias in a view's definition. */
  prefix: string;

  constructor(roll: Dice, views: View[], version: number, prefix = '') {
    [this.roll, this.views, this.version, this.prefix] = [roll, views, version, prefix];
  }

  /** Mostly a new name; else the table's own, or one that the statement has used elsewhere. */
  alias(table: string, taken: string[]) {
    const { chance, pick } = this.roll;
    const number = this.aliases.length;
    const fresh = `${this.prefix}${'abcdefghijklmnopqrstuvwxyz'[number % 26]}${Math.floor(number / 26) || ''}`;
    const wanted = chance(12) ? table : chance(12) ? pick([fresh, ...this.aliases]) : fresh;
    this.aliases.push(taken.includes(wanted) ? fresh : wanted);
    return this.aliases[number];
  }

  filter({ alias, table }: Pick<Item, 'alias' | 'table'>) {
    const { below, pick, chance } = this.roll;
    const [column, most] = pick(FILTERS[table]);
    return `${alias}.${column} ${pick(['<', '<', '>'])} ${below(chance(50) ? most : most / 10) + 1}`;
  }

  /** A table that refers to one of `items`, or that it refers to, and the condition that joins the two. */
  neighbour(items: Item[]) {
    const known = this.roll.pick(items);
    const [child, column, parent] = this.roll.pick(REFERENCES.filter((one) => one.includes(known.table)));
    const [table, own, other] = child === known.table ? [parent, 'id', column] : [child, column, 'id'];
    const outer = `${known.alias}.${other}`;
    return { table, own, outer, on: (alias: string) => `${alias}.${own} = ${outer}` };
  }

  membersOf({ members, apart }: Subquery, name: string) {
    if (!apart) return members;
    this.levels.push(members);
    return [{ name, leaves: leavesOf(members) }];
  }

  item(table: string, taken: string[], depth: number): Item {
    const { chance, pick } = this.roll;
    const alias = this.alias(table, taken);
    const item = (source: string, members: Member[]) => ({
      sql: source === alias ? source : `${source} ${alias}`,
      alias,
      table,
      members,
    });
    const views = this.views.filter((view) => view.table === table);
    if (depth > 0 && views.length > 0 && chance(this.prefix ? 25 : 8)) {
      const view = pick(views);
      this.levels.push(...view.levels);
      this.aliases.push(...view.aliases);
      return item(view.name, this.membersOf(view, alias));
    }
    if (depth === 0 || chance(78)) return item(table, [{ name: alias, table, leaves: [`${alias}:${table}`] }]);
    // ORMs name a subquery as they name its table.
    const body = this.subquery(table, depth - 1, chance(35) ? alias : undefined);
    if (this.prefix || chance(70)) return item(`(${body.sql})`, this.membersOf(body, alias));
    const [name, how] = [`w${this.ctes.length}`, pick(['', '', 'MATERIALIZED ', 'NOT MATERIALIZED '])];
    this.ctes.push(`${name} AS ${how}(${body.sql})`);
    if (how !== 'MATERIALIZED ' && !/ticket\(|random\(|FOR SHARE/.test(body.sql)) {
      return item(name, this.membersOf(body, alias));
    }
    this.levels.push(body.members);
    return item(name, [{ name: alias, leaves: [`${alias}:`] }]);
  }

  /** The FROM and WHERE clauses of one query block. */
  block(first: Item, joins: number, depth: number, { commas = false, outside = [] as string[] } = {}) {
    const { chance, pick } = this.roll;
    const [items, members] = [[first], [...first.members]];
    const where = chance(50) ? [this.filter(first)] : [];
    const taken = () => [...outside, ...items.map(({ alias }) => alias)];
    let from = first.sql;
    for (let count = 0; count < joins; count++) {
      const next = this.neighbour(items);
      const isLateral = depth > 0 && chance(5);
      const item = isLateral ? this.lateral(next, taken()) : this.item(next.table, taken(), depth);
      const on = isLateral ? 'true' : next.on(item.alias);
      const join =
        chance(75) || isLateral ? 'JOIN' : pick(['LEFT JOIN', 'LEFT JOIN', 'LEFT JOIN', 'RIGHT JOIN', 'FULL JOIN']);
      from += commas ? `, ${item.sql}` : ` ${join} ${item.sql} ON ${on}`;
      if (commas) where.push(on);
      if (chance(40)) where.push(this.filter(item));
      items.push(item);
      members.push(...item.members);
    }
    if (depth > 0 && chance(6)) {
      const alias = this.alias('series', taken());
      from += `, generate_series(1, ${pick(['3', `${first.alias}.id % 3`])}) ${alias}(n)`;
      where.push(`${alias}.n = ${first.alias}.id`);
      outside = [...outside, alias];
      members.push({ name: alias, leaves: [`${alias}:`] });
    }
    if (depth > 0 && chance(25)) {
      const sublink = this.sublink(items, taken(), depth - 1);
      where.push(sublink.sql);
      members.push(...sublink.members);
    }
    return { from, where: where.join(' AND ') || 'true', items, members };
  }

  lateral({ table, on }: ReturnType<Writer['neighbour']>, taken: string[]): Item {
    const [alias, inner, apart] = [this.alias(table, taken), this.item(table, taken, 0), this.roll.chance(60)];
    const sql = `SELECT * FROM ${inner.sql} WHERE ${on(inner.alias)}${apart ? ' LIMIT 3' : ''}`;
    const members = this.membersOf({ ...inner, apart }, alias);
    return { sql: `LATERAL (${sql}) ${alias}`, alias, table, members };
  }

  sublink(items: Item[], outside: string[], depth: number) {
    const { table, own, outer, on } = this.neighbour(items);
    const first = this.item(table, outside, depth);
    const { from, where, members } = this.block(first, this.roll.below(2), 0, { outside });
    const exists = `EXISTS (SELECT FROM ${from} WHERE ${on(first.alias)} AND ${where})`;
    const values = `SELECT ${first.alias}.${own} FROM ${from} WHERE ${where}`;
    const [sql, fate] = this.roll.pick([
      [exists, 'merged'],
      [`NOT ${exists}`, 'merged'],
      [`${outer} IN (${values})`, 'merged'],
      [`${outer} IN (${values} LIMIT 50)`, 'joined'],
      [`${outer} NOT IN (${values})`, 'subplan'],
      [`(${outer} = 1 OR ${exists})`, 'subplan'],
      [`${outer} > (SELECT count(*) FROM ${from} WHERE ${on(first.alias)} AND ${where})`, 'subplan'],
    ]);
    const joining = this.membersOf({ sql, table, members, apart: fate !== 'merged' }, 'ANY_subquery');
    return { sql, members: fate === 'subplan' ? [] : joining };
  }

  subquery(table: string, depth: number, name?: string): Subquery {
    const { below, pick, chance } = this.roll;
    const named = name && { sql: `${table} AS ${name}`, alias: name, table };
    const first = named
      ? { ...named, members: [{ name: named.alias, table, leaves: [`${name}:${table}`] }] }
      : this.item(table, [], depth);
    const { from, where, members } = this.block(first, pick([0, 0, 1, 1, 2]), depth);
    const columns = COLUMNS[table].map((column) => `${first.alias}.${column}`).join(', ');
    const select = (more = '') => `SELECT ${columns}${more} FROM ${from} WHERE ${where}`;
    if (chance(40))
      return {
        sql: select(pick(['', '', `, abs(${first.alias}.id) x`, `, twice(${first.alias}.id) x`])),
        table,
        members,
      };
    if (chance(15)) {
      const other = this.item(table, [], 0);
      const operator = pick(['UNION ALL', 'UNION ALL', 'UNION']);
      other.members[0].isAppended = operator === 'UNION ALL';
      const sql = `${select()} ${operator} SELECT ${COLUMNS[table]} FROM ${other.sql}`;
      this.levels.push(members, other.members);
      return {
        sql,
        table,
        apart: true,
        members: [{ name: '', leaves: appended([members, other.members].map(leavesOf)) }],
      };
    }
    const sql = pick([
      `${select()} LIMIT ${10 + below(500)}`,
      `${select()} ORDER BY 1 LIMIT ${10 + below(50)}`,
      `${select(', count(*) x')} GROUP BY ${columns}`,
      `${select(', count(*) x')} GROUP BY ${columns}`,
      select().replace('SELECT', 'SELECT DISTINCT'),
      select(`, row_number() OVER (ORDER BY ${first.alias}.id) x`),
      `${select()} ORDER BY 2`,
      `${select()} OFFSET 0`,
      select(pick([', random() x', ', ticket() x'])),
      select(', generate_series(1, 2) x'),
    ]);
    return { sql, table, members, apart: true };
  }

  statement() {
    const { below, pick, chance } = this.roll;
    const isWide = chance(6);
    const table = pick(TABLES);
    const verb = isWide || chance(88) ? 'SELECT' : pick(['UPDATE', 'DELETE', 'INSERT']);
    if (verb === 'UPDATE' || verb === 'DELETE') {
      const target = this.item(table, [], 0);
      const next = this.neighbour([target]);
      const outside = [target.alias];
      const first = this.item(next.table, outside, 2);
      const { from, where, members } = this.block(first, below(2), 1, { outside });
      this.levels.push([...target.members, ...members]);
      const head = verb === 'UPDATE' ? `UPDATE ${target.sql} SET id = 0 FROM` : `DELETE FROM ${target.sql} USING`;
      return `${head} ${from} WHERE ${next.on(first.alias)} AND ${where}`;
    }
    if (!isWide && this.version >= 16 && chance(3)) {
      const [body, other] = [this.subquery('vans', 1), this.item('parcels', [], 0)];
      this.levels.push([...this.membersOf(body, 'unnamed_subquery'), ...other.members]);
      return `SELECT weight FROM (${body.sql}) JOIN ${other.sql} ON van_id = size`;
    }
    const [depth, joins] = isWide ? [0, 11 + below(6)] : [2, pick([0, 1, 1, 2, 2, 3, 4])];
    const { from, where, items, members } = this.block(this.item(table, [], depth), joins, depth, {
      commas: chance(isWide ? 60 : 15),
    });
    this.levels.push(members);
    const id = `${items[0].alias}.id`;
    const columns = items.map(({ alias }) => `${alias}.id`).join(' + ');
    const rows = `FROM ${from} WHERE ${where}`;
    if (verb === 'INSERT') return `INSERT INTO vans (id) SELECT ${columns} ${rows}`;
    return pick([
      `SELECT ${columns} ${rows}`,
      `SELECT ${columns} ${rows}`,
      `SELECT count(*) ${rows}`,
      `SELECT ${id}, count(*) ${rows} GROUP BY ${id}`,
      `SELECT ${columns} ${rows} ORDER BY ${id} LIMIT 20`,
    ]);
  }
}

const VIEWS: View[] = [];
for (let number = 0; number < 20; number++) {
  const writer = new Writer(dice(number * 7919 + 1), [...VIEWS], 15, `v${'abcdefghijklmnopqrst'[number]}`);
  const body = writer.subquery(TABLES[number % TABLES.length], 1);
  const options = number % 9 === 8 ? ' WITH (security_barrier)' : '';
  const { levels, aliases } = writer;
  VIEWS.push({ ...body, apart: body.apart || options !== '', name: `view${number}`, options, levels, aliases });
}

/** Runs after the depot's own DDL. Later views read earlier ones. */
export const DEPOT_VIEWS = `
CREATE FUNCTION ticket() RETURNS int VOLATILE LANGUAGE plpgsql AS 'BEGIN RETURN 1; END';
CREATE FUNCTION twice(int) RETURNS int IMMUTABLE PARALLEL SAFE LANGUAGE plpgsql AS 'BEGIN RETURN $1 * 2; END';
${VIEWS.map(({ name, options, sql }) => `CREATE VIEW ${name}${options} AS ${sql};`).join('\n')}`;

/** `version` is PostgreSQL's major version. */
export function randomStatement(roll: Dice, version: number): RandomQuery {
  const writer = new Writer(roll, VIEWS, version);
  const sql = writer.statement();
  const { levels, aliases, ctes } = writer;
  return { sql: ctes.length > 0 ? `WITH ${ctes.join(', ')} ${sql}` : sql, levels, aliases };
}
