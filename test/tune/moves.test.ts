import { expect, test } from 'vitest';
import { tuningOf } from '../../src/dialects/tuning.js';
import { loadPlan } from '../../src/load/index.js';
import { printDemand } from '../../src/pin/writing.js';
import { afterMove } from '../../src/tune/choices.js';
import { MOVE_KINDS } from '../../src/tune/moves/index.js';
import { positionOf } from '../../src/tune/moves/position.js';
import { hash, index, op, postgres, seq } from '../verify/plans.js';

const SQL = `SELECT (SELECT max(r.day) FROM refunds r WHERE r.order_id = o.id)
  FROM orders o JOIN customers c ON c.id = o.customer_id JOIN regions g ON g.id = c.region_id`;
const SCHEMA = `CREATE TABLE refunds (order_id int, day date, note text);
  CREATE INDEX by_order ON refunds (order_id); CREATE INDEX by_day ON refunds (day); CREATE INDEX by_note ON refunds (note);`;
const joins = hash(
  hash(seq('orders o'), seq('customers c'), 'o.customer_id = c.id'),
  seq('regions g'),
  'c.region_id = g.id',
);
joins.inputs.push(op('Aggregate', index('refunds r', 'by_day')));
const plan = postgres(joins).replace(/^( {2})(-> {2}Aggregate)\n( +)/m, '$1SubPlan 1\n$1  $2\n  $3');

const { view, dialect } = loadPlan({ plan, sql: SQL, schema: SCHEMA });
const movesFrom = (choices = []) => {
  const position = positionOf(view, dialect, { choices, planningShare: 0, tuning: tuningOf(view.plan) });
  return MOVE_KINDS.flatMap((kind) => kind.movesFrom(position));
};
const printed = (choices) => choices.map(({ demand }) => printDemand(demand, dialect)).join(' ');
const texts = movesFrom().map(({ add }) => printed(add));

test.each([
  'Set(enable_hashjoin off)',
  'Set(enable_hashjoin off) HashJoin(o c)',
  'Leading(((c o) g)) NestLoop(c o) HashJoin(c o g)',
  'Leading(((c g) o)) HashJoin(c g) NestLoop(c g o)',
  'Leading(g c o) NestLoop(g c) HashJoin(g c o)',
  'BitmapScan(r by_order)',
])('%s is a move', (move) => {
  expect(texts).toContain(move);
});

test('no move asks for a cross join, or for an index that the statement cannot use', () => {
  expect(texts.filter((text) => /\((?:o g|g o)\)|by_note/.test(text))).toEqual([]);
});

test('a new order takes the place of the hints that it contradicts, and of no others', () => {
  const moveOf = (text: string) => movesFrom().find(({ add }) => printed(add) === text);
  const steps = ['Set(enable_hashjoin off) HashJoin(o c)', 'Leading(((c g) o)) HashJoin(c g) NestLoop(c g o)'];
  expect(printed(steps.map(moveOf).reduce(afterMove, []))).toBe(`Set(enable_hashjoin off) ${steps[1]}`);
});
