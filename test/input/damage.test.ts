import { describe, expect, test } from 'vitest';
import { parsePlan } from '../../src/index.js';
import { onScreen, print } from './framings.js';
import { costsOff, fragments, lines, onlyCapture, plansIn, shape } from './plans.js';

const plan = lines(`
Hash Join  (cost=38.58..77.13 rows=2260 width=44)
  Hash Cond: (l.book_id = b.id)
  ->  Seq Scan on loans_of_the_reading_room l  (cost=0.00..32.60 rows=2260 width=8)
  ->  Hash  (cost=22.70..22.70 rows=1270 width=36)
        ->  Seq Scan on books b  (cost=0.00..22.70 rows=1270 width=36)`);

const WIDTH = 42;
const pieces = (line: string) => line.match(new RegExp(`.{1,${WIDTH}}`, 'g')) ?? [];
const rule = (extra: number) => '-'.repeat(WIDTH + extra);
const boxRule = `+${rule(2)}+`;
const boxRow = (piece: string) => `| ${piece.padEnd(WIDTH)} |`;

describe('psql wraps', () => {
  test.each([
    ['without header or border', plan.map((line) => pieces(line).join('.\n'))],
    ['in old-ascii', ['  QUERY PLAN', rule(2), ...plan.map((line) => ` ${pieces(line).join(' \n ')}`), '(5 rows)']],
    ['in old-ascii, without header', plan.map((line) => ` ${pieces(line).join(' \n ')}`)],
    ['in old-ascii, border 0', ['QUERY PLAN', rule(0), ...plan.map((line) => pieces(line).join(' \n')), '(5 rows)']],
    [
      'in old-ascii, border 2',
      [boxRule, boxRow('QUERY PLAN'), boxRule, ...plan.flatMap(pieces).map(boxRow), boxRule, '(5 rows)'],
    ],
    [
      'in old-ascii, expanded',
      plan.map((line, at) => `-[ RECORD ${at + 1} ]---\nQUERY PLAN | ${pieces(line).join('\n           ; ')}`),
    ],
  ])('%s', (_, printed) => {
    expect(plansIn(printed.join('\n'))).toEqual([plan]);
  });
});

describe.each([
  ['a shape', shape],
  ['fragments', fragments],
])('%s in one mysql cell', (_, rows) => {
  const value = rows.join('\n');
  test.each([
    ['boxed', `+------+\n| Explain String |\n+------+\n| ${value} |\n+------+\n1 row in set (0.01 sec)\n`],
    ['vertical', `${'*'.repeat(27)} 1. row ${'*'.repeat(27)}\nExplain String: ${value}\n1 row in set (0.01 sec)\n`],
  ])('%s', (_, text) => {
    expect(plansIn(text + text)).toEqual([rows, rows]);
  });
});

describe('a terminal wraps', () => {
  test('one line, inside a name', () => {
    const long = costsOff.with(2, '  ->  Index Scan using books_by_author_and_title on books b');
    expect(plansIn(onScreen(54)(print('bare', long)))).toEqual([long]);
  });

  test('a quoted field, outside any bracket', () => {
    const long = costsOff.slice(0, 2).concat('  ->  Index Scan using books_by_author_and_title on books b');
    expect(plansIn(onScreen(54)(print('quoted lines', long)))).toEqual([long]);
  });

  test.each(['After:', '-- after', 'With the hint (as you said) I get this'])('no line into the label %s', (label) => {
    const rows = ['Nested Loop', '  ->  Seq Scan on loans l', '  ->  Index Scan using books_pkey on books'];
    const printed = print('psql expanded', rows);
    expect(plansIn(`${printed}${label}\n${printed}Why?`)).toEqual([rows, rows]);
  });

  test('a record beyond repair', () => {
    const text = print('psql expanded', costsOff).replace('on loans', 'on lo\nans');
    expect(() => parsePlan(text)).toThrow(/belongs to no record/);
  });

  test('a line beyond repair', () => {
    const text = costsOff.join('\n').replace('on loans', 'on lo\nans');
    expect(parsePlan(text).incomplete).toEqual({
      line: 3,
      reason: expect.stringContaining('belongs to no operator'),
      damaged: true,
    });
  });
});

describe('a cut that leaves every join whole', () => {
  const append = lines(`
Append  (cost=0.00..47.00 rows=1400 width=4)
  ->  Seq Scan on loans  (cost=0.00..30.00 rows=1000 width=4)
  ->  Seq Scan on returns  (cost=0.00..5.00 rows=200 width=4)
  ->  Seq Scan on holds  (cost=0.00..5.00 rows=200 width=4)`);
  const scan = lines(`
PLAN FRAGMENT 0
  RESULT SINK

  1:Project
  |  cardinality: 9
  |
  0:OlapScanNode
     table: loans, rollup: loans
     MaterializedView: true
     cardinality: 9`);
  const union = lines(`
PhysicalResultSink[9] ( outputExprs=[id#0] )
+--PhysicalUnion[8]@4 ( qualifier=ALL, outputs=[id#0], constantExprsList=[], stats=9 )
   +--PhysicalOlapScan[loans]@0 ( stats=9 )`);
  const intersect = ['PhysicalResultSink', '--PhysicalIntersect', ...shape.slice(2)];

  test.each([
    [append, 'estimates more rows than the branches'],
    [scan, 'details of OlapScanNode break off'],
    [union, 'PhysicalUnion has no input'],
    [intersect, 'PhysicalIntersect needs two inputs'],
  ])('%# is seen', (whole, reason) => {
    expect(parsePlan(whole.join('\n')).incomplete).toBeUndefined();
    expect(parsePlan(whole.slice(0, -1).join('\n')).incomplete?.reason).toContain(reason);
  });

  test('is not taken for a Hint log that was left out', () => {
    const branches = ['PhysicalResultSink', '--PhysicalUnion', ...shape.slice(2)];
    const text = print('mysql table', branches).replace('4 rows', '9 rows');
    expect(onlyCapture(text).plan?.cutShort?.reason).toContain('counted 9 rows');
  });
});
