import { PGlite } from '@electric-sql/pglite';
import { expect, onTestFinished, test } from 'vitest';
import { pin, verify } from '../../src/index.js';
import { dice } from '../live/depot.js';
import { explain } from '../plan/sketch.js';
import { randomFrom, tablesWithRows } from './random-from.js';

const QUERIES = Number(process.env.HINTCHECK_TEST_QUERIES ?? 300);

test('a rewritten FROM gives the same rows and columns', { timeout: 600_000 }, async () => {
  const roll = dice(1);
  const db = await PGlite.create();
  onTestFinished(() => db.close());
  await db.exec(tablesWithRows(roll));
  async function resultOf(sql: string) {
    const { fields, rows } = await db.query(sql.replace(/\[\w+\]/g, ''), [], { rowMode: 'array' });
    return { columns: fields.map(({ name }) => name), rows: rows.map((row) => JSON.stringify(row)).sort() };
  }

  const counts = { rewritten: 0, withRows: 0, withOuterJoins: 0 };
  for (let index = 0; index < QUERIES; index++) {
    const { sql, plan: sketch } = randomFrom(roll);
    const plan = explain('starrocks', sketch);
    const pinned = pin({ plan, sql, dialect: 'starrocks' });
    if (!pinned.patch) continue;
    const both = `${sql}\n${pinned.sql}`;
    const expected = await resultOf(sql);
    expect(await resultOf(pinned.sql).catch(String), both).toEqual(expected);
    const { hints } = verify({ after: plan, sql: pinned.sql, dialect: 'starrocks' });
    expect(new Set(hints.map(({ verdict }) => verdict)), both).toEqual(new Set(['satisfied']));
    counts.rewritten++;
    counts.withRows += Number(expected.rows.length > 0);
    counts.withOuterJoins += Number(/LEFT|RIGHT|FULL/.test(sql));
  }
  process.stderr.write(`Of ${QUERIES} statements: ${JSON.stringify(counts)}\n`);
  expect(counts.withRows).toBeGreaterThan(QUERIES / 4);
  expect(counts.withOuterJoins).toBeGreaterThan(QUERIES / 10);
});
