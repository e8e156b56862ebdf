import type { Dice } from '../live/depot.js';
import { join, type Sketch, scan } from '../plan/sketch.js';

const TABLES = [0, 1, 2, 3, 4, 5];

/** `k` is in every table, `p0` and `p1` in half of them, and `x3` only in `t3`. */
const columnsOf = (table: number) => ['k', `p${table % 2}`, `x${table}`, `y${table}`];

/** Few values and some NULLs, so that joins find partners and outer joins lack some. */
export function tablesWithRows(roll: Dice) {
  const row = () => `(${Array.from({ length: 4 }, () => roll.pick(['0', '1', '1', '2', 'NULL']))})`;
  return TABLES.map(
    (table) => `
      CREATE TABLE t${table} (${columnsOf(table).map((name) => `${name} int`)});
      INSERT INTO t${table} VALUES ${Array.from({ length: 5 }, row)};`,
  ).join('');
}

interface Relation {
  table: number;
  name: string;
  text: string;
  /** The name in the statement, and the one in the table. */
  columns: [string, string][];
}

interface Column {
  table: number;
  inPlan: string;
  text: string;
}

/** A statement that PostgreSQL and StarRocks both read, and a plan that joins its tables in any order at all. */
export function randomFrom(roll: Dice): { sql: string; plan: Sketch } {
  const relations = roll
    .shuffled(TABLES)
    .slice(0, 3 + roll.below(3))
    .map((table) => randomRelation(table, roll));
  const equalities: [Column, Column][] = [];
  const written = new Set<string>();
  const types = roll.pick([['JOIN'], ['JOIN', 'JOIN', 'LEFT JOIN'], ['JOIN', 'LEFT JOIN', 'RIGHT JOIN', 'FULL JOIN']]);

  function column(among: Relation[], scope: Relation[]): Column {
    const { table, name, columns } = roll.pick(among);
    const [written, inPlan] = roll.pick(columns);
    const isUnique = scope.filter((one) => one.columns.some(([other]) => other === written)).length === 1;
    return { table, inPlan, text: isUnique && roll.below(2) ? written : `${name}.${written}` };
  }

  function equality(left: Relation[], right: Relation[], scope: Relation[]) {
    const pair: [Column, Column] = [column(left, scope), column(right, scope)];
    equalities.push(pair);
    return `${pair[0].text} = ${pair[1].text}`;
  }

  function filter(scope: Relation[], among = scope) {
    const [a, b] = [column(among, scope).text, column(among, scope).text];
    return roll.pick([
      `${a} IS NULL`,
      `${a} <= ${b}`,
      `(${a} = 1 OR ${b} IS NULL)`,
      `${a} BETWEEN 0 AND coalesce(${b}, 1)`,
      `CASE WHEN ${a} > 0 AND ${b} > 0 THEN true ELSE ${b} IS NULL END`,
      `NOT ${a} = 2 -- not two\n`,
      `(${a} < 2 AND ${b} < 2)`,
    ]);
  }

  function chain(scope: Relation[]): string {
    if (scope.length === 1) return scope[0].text;
    written.add(String(scope.map(({ table }) => table).sort()));
    const middle = roll.below(2) ? scope.length - 1 : 1 + roll.below(scope.length - 1);
    const [left, right] = [scope.slice(0, middle), scope.slice(middle)];
    const operand = right.length > 1 ? `(${chain(right)})` : chain(right);
    if (roll.below(12) === 0) return `${chain(left)} CROSS JOIN ${operand}`;
    const type = roll.pick(types);
    const more = roll.pick(['', '', ` AND ${filter(scope)}`, type === 'FULL JOIN' ? '' : ` OR ${filter(scope)}`]);
    return `${chain(left)} ${type} ${operand} ON ${equality(left, right, scope)}${more}`;
  }

  const comma = roll.below(relations.length);
  const lists = [relations.slice(0, comma), relations.slice(comma)].filter(({ length }) => length > 0);
  const from = lists.map(chain).join(', ');
  const where = [
    ...(lists.length > 1 ? [equality(lists[0], lists[1], relations)] : []),
    ...(roll.below(2) ? [filter(relations)] : []),
    // The condition of a join, which must not enter an outer join's nullable side.
    ...(roll.below(2) ? [filter(relations, relations.slice(-2))] : []),
  ].join(roll.below(8) ? ' AND ' : ' OR ');
  const list = roll.pick(['*', '*', `1 AS one, *, ${column(relations, relations).text}`, `${relations[1].name}.*`]);
  const sql = `SELECT ${list} FROM ${from}${where && ` WHERE ${where}`}`;
  const plan = randomPlan(relations, equalities, written, roll);
  // A plan with only inner joins would be taken for another statement's.
  return {
    sql,
    plan: /LEFT|RIGHT|FULL/.test(sql) && plan.kind === 'join' ? { ...plan, type: 'left', method: 'hash' } : plan,
  };
}

function randomRelation(table: number, roll: Dice): Relation {
  const columns = columnsOf(table).map((name): [string, string] => [name, name]);
  switch (roll.below(6)) {
    case 0:
      return { table, name: `a${table}`, text: `t${table} AS a${table}`, columns };
    case 1: {
      // Its x goes by the name of another table's column.
      const renamed = `y${(table + 1) % TABLES.length}`;
      const text = `(SELECT k, x${table} AS ${renamed} FROM t${table}) d${table}`;
      return { table, name: `d${table}`, text, columns: [columns[0], [renamed, `x${table}`]] };
    }
    default:
      return { table, name: `t${table}`, text: `t${table}`, columns };
  }
}

/** Its keys are any equalities that link the sides, even through an OR or an outer join, where they are not implied. */
function randomPlan(relations: Relation[], equalities: [Column, Column][], written: Set<string>, roll: Dice): Sketch {
  const isSame = (one: Column, other: Column) => one.table === other.table && one.inPlan === other.inPlan;
  const both = equalities.flatMap(([one, other]) => [
    [one, other],
    [other, one],
  ]);
  const chained = both.flatMap(([a, b]) => both.filter(([c]) => isSame(b, c)).map(([, d]) => [a, d]));
  let trees = relations.map(({ table }) => ({ tables: [table], sketch: scan(`t${table}`) }));
  while (trees.length > 1) {
    const pairs = trees.flatMap((outer) => trees.flatMap((inner) => (outer === inner ? [] : [{ outer, inner }])));
    const keyed = pairs.map(({ outer, inner }) => {
      const key = [...both, ...chained].find(
        ([a, b]) => outer.tables.includes(a.table) && inner.tables.includes(b.table),
      );
      return { outer, inner, key: key?.map(({ inPlan }) => inPlan).join(' = ') };
    });
    const linked = keyed.filter(({ key }) => key);
    // A plan must keep the nullable sides whole, which chance alone would seldom do.
    const asWritten = linked.filter(({ outer, inner }) =>
      written.has(String([...outer.tables, ...inner.tables].sort())),
    );
    const { outer, inner, key } = roll.pick(
      [roll.chance(60) ? asWritten : [], linked, keyed].find(({ length }) => length > 0),
    );
    const options = key ? { key, move: roll.pick(['broadcast', 'shuffle'] as const) } : { method: 'loop' as const };
    const joined = { tables: [...outer.tables, ...inner.tables], sketch: join(outer.sketch, inner.sketch, options) };
    trees = [...trees.filter((tree) => tree !== outer && tree !== inner), joined];
  }
  return trees[0].sketch;
}
