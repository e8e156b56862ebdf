import { describe, expect, test } from 'vitest';
import { pin } from '../../src/index.js';
import { deploymentScript } from '../../src/pin/store.js';
import { explain, join, scan } from '../plan/sketch.js';

describe('the hint table', () => {
  const plan = explain('postgres', scan('vans'));
  const stored = (sql: string, more = {}) =>
    pin({ plan, sql, as: 'hint-table', engineVersion: 16, ...more }).deployment;
  const keysOf = (sql: string) => stored(sql).undo.match(/(?<=^ {2}).*?(?=,?$)/gm);

  test.each([
    ['EXPLAIN (ANALYZE) SELECT 1 FROM vans;', ["'SELECT ? FROM vans'", "'SELECT ? FROM vans;'"]],
    ['SELECT a FROM vans\n;\n', ["'SELECT a FROM vans'", "E'SELECT a FROM vans\\n'", "E'SELECT a FROM vans\\n;'"]],
    [
      '\n  SELECT a FROM vans\n  ',
      ["'SELECT a FROM vans'", "'SELECT a FROM vans;'", "E'\\n  SELECT a FROM vans\\n  '"],
    ],
    [
      'SET a = 1;\nSELECT "it\'s\\"\r\nFROM vans',
      ["E'SELECT \"it''s\\\\\"\\r\\nFROM vans'", "E'SELECT \"it''s\\\\\"\\r\\nFROM vans;'"],
    ],
    [
      'SELECT ? FROM vans',
      ["'SELECT $1 FROM vans'", "'SELECT $1 FROM vans;'", "'SELECT ? FROM vans'", "'SELECT ? FROM vans;'"],
    ],
  ])('up to 16, %j has a row for each way to send it', (sql, keys) => {
    expect(keysOf(sql)).toEqual(keys);
  });

  test("the row has the comment's settings, since it takes the comment's place", () => {
    const { deploy } = stored('/*+ Set(work_mem "1GB") */ SELECT a FROM vans');
    expect(deploy).toContain(`'SeqScan(vans) Set(work_mem "1GB")'`);
    expect(deploy).toContain(`('/*+ Set(work_mem "1GB") */ SELECT a FROM vans')`);
  });

  test('from 17 on, the key is the query id with all its digits', () => {
    const verbose = `${plan}\nQuery Identifier: -7955435724060902555`;
    expect(stored('SELECT a FROM vans', { plan: verbose, engineVersion: 17 }).undo).toContain(
      'query_id IN (\n  -7955435724060902555\n)',
    );
  });

  test('in the script, the undoing is a comment', () => {
    const script = deploymentScript(stored('SELECT a\nFROM vans'));
    expect(script.replace(/^--.*\n?/gm, '').trim()).toBe(stored('SELECT a\nFROM vans').deploy);
  });

  test('where no hint is needed, there is no SQL at all to run', () => {
    const result = pin({ plan, from: plan, sql: 'DELETE FROM vans', as: 'hint-table', engineVersion: 16 });
    expect(result).toEqual({ dialect: 'postgres', hints: [], warnings: [] });
  });

  test.each([
    [{ engineVersion: undefined }, '--engine-version'],
    [{ engineVersion: 18 }, 'query id'],
    [{ sql: undefined }, '--sql'],
    [{ as: 'baseline' }, 'StarRocks'],
    [{ as: 'table' }, 'hint-table'],
  ])('%j is refused', (more, message) => {
    expect(() => stored('SELECT a FROM vans', more)).toThrow(message);
  });
});

describe('a baseline', () => {
  const plan = explain('starrocks', join(scan('trips'), scan('vans'), { key: 'van_id = v_id' }));
  const pinned = (sql: string, more = {}) => pin({ plan, sql, as: 'baseline', dialect: 'starrocks', ...more });

  test('binds the statement to its rewriting', () => {
    expect(pinned('EXPLAIN VERBOSE SELECT 1 FROM vans, trips WHERE van_id = v_id -- why\n;').deployment.deploy).toBe(
      [
        'CREATE GLOBAL BASELINE ON',
        'SELECT 1 FROM vans, trips WHERE van_id = v_id -- why',
        'USING',
        'SELECT 1 FROM trips JOIN [BROADCAST] vans ON van_id = v_id -- why',
        ';',
      ].join('\n'),
    );
  });

  test('says that a hint comment keeps the statement from it', () => {
    const { warnings } = pinned('SELECT /*+ SET_VAR(query_timeout = 5) */ 1 FROM trips JOIN vans ON van_id = v_id');
    expect(warnings).toMatchObject([{ message: expect.stringContaining('no baseline') }]);
  });

  test('is refused for an old version, and for an INSERT', () => {
    const sql = 'SELECT 1 FROM trips JOIN vans ON van_id = v_id';
    expect(() => pinned(sql, { engineVersion: '3.4' })).toThrow('3.5');
    expect(() => pinned(`INSERT INTO log ${sql}`)).toThrow('SELECT');
  });
});
