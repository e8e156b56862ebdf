import { describe, expect, test } from 'vitest';
import { readCaptures } from '../../src/input/index.js';
import { framings, onScreen, pastes, print } from './framings.js';
import { costsOff, fragments, lines, onlyCapture, plans, plansIn, postgres, shape } from './plans.js';

describe.each(Object.entries(framings))('%s', (_, { client, print }) => {
  const cases = Object.entries(client === 'any' ? { ...plans.psql, ...plans.mysql } : plans[client]);

  test.each(cases)('gives back %s, however it was pasted', (_, plan) => {
    expect(plansIn(print(plan))).toEqual([plan]);
    for (const [name, paste] of Object.entries(pastes)) {
      expect(plansIn(paste(print(plan))), name).toEqual([plan]);
      expect(readCaptures(paste(print(plan)))[0]?.plan?.cutShort, name).toBeUndefined();
    }
  });

  test.each(cases)('parts two of %s', (_, plan) => {
    for (const gap of ['', '\n', '\nAfter:\n'])
      expect(plansIn(print(plan) + gap + print(plan)), gap).toEqual([plan, plan]);
  });

  test.each(cases)('points into the file for %s', (_, plan) => {
    const file = pastes.Markdown?.(print(plan)) ?? '';
    const { numbers = [] } = onlyCapture(file).plan ?? {};
    const starts = plan.map((line) => line.trim().slice(0, 8));
    expect(numbers.map((number) => file.split('\n')[number - 1])).toEqual(
      starts.map((start) => expect.stringContaining(start)),
    );
  });
});

describe('wrapped lines', () => {
  test.each([
    ['bare', postgres],
    ['psql aligned', postgres],
    ['psql border 2', postgres],
    ['psql expanded', postgres],
    ['mysql table', shape],
    ['mysql vertical', shape],
  ])('%s is re-joined at any width of the terminal', (framing, plan) => {
    for (let width = 64; width < 100; width++) {
      expect(plansIn(onScreen(width)(print(framing, plan))), `${width}`).toEqual([plan]);
    }
  });

  test.each(['cost=4.7.\n.2..9.00', 'cost=4.72.\n...9.00'])('psql breaks a range as %j', (range) => {
    expect(plansIn(` Seq Scan on loans  (${range} rows=1)`)).toEqual([['Seq Scan on loans  (cost=4.72..9.00 rows=1)']]);
  });

  test('a mail program folds between words', () => {
    const folded = postgres.map((line) =>
      line.replace('0.29..61.00 ', '0.29..61.00\n').replace('b  (cost', 'b\n(cost'),
    );
    expect(plansIn(folded.join('\n'))).toEqual([postgres.map((line) => line.replace('b  (cost', 'b (cost'))]);
  });

  test('wide characters take two columns', () => {
    const screen = ['QUERY PLAN', '-'.repeat(40), '-'.repeat(9), ` Seq Scan on ${'書'.repeat(13)}_`, '2 b', '(1 row)'];
    expect(plansIn(screen.join('\n'))).toEqual([[`Seq Scan on ${'書'.repeat(13)}_2 b`]]);
  });
});

describe('JSON and YAML', () => {
  const json = JSON.stringify([{ Plan: { 'Node Type': 'Seq Scan', Filter: '(a ~ "]")', Output: ['a'] } }], null, 2);
  const yaml = '- Plan:\n    Node Type: "Seq Scan"\n    Alias: "l"\n  Planning Time: 0.1';
  const marked = (value: string, mark: string, edge = '') => value.replaceAll('\n', `  ${mark}\n${edge} `);
  const field = (value: string) => `"${value.replaceAll('"', '""')}"`;

  describe.each([json, yaml])('%j', (value) => {
    test.each([
      ['bare', value],
      ['aligned', ` QUERY PLAN\n------------\n ${marked(value, '+')}\n(1 row)`],
      ['unicode, tuples only', ` ${marked(value, '↵')}`],
      ['boxed', `+------+\n| QUERY PLAN |\n+------+\n| ${marked(value, '+|', '|')} |\n+------+\n(1 row)`],
      ['expanded', `-[ RECORD 1 ]---\nQUERY PLAN | ${marked(value, '+', '           |')}`],
      ['expanded, unaligned', `QUERY PLAN|${value}`],
      ['CSV', `QUERY PLAN\n${field(value)}`],
      ['expanded CSV', `QUERY PLAN,${field(value)}`],
    ])('%s', (_, printed) => {
      expect(plansIn(`${printed}\n${printed}\nThat is all.`)).toEqual([lines(value), lines(value)]);
    });
  });

  test('on one line', () => {
    const compact = JSON.stringify(JSON.parse(json));
    expect(plansIn(compact)).toEqual([[compact]]);
  });
});

describe('where a plan ends', () => {
  const action = (table: string) => [`Insert on ${table}`, '  ->  Seq Scan on loans'];
  const twoRoots = [...costsOff, '', ...costsOff];
  const flat = costsOff.map((line) => line.trim());
  const strange = costsOff.toSpliced(2, 0, 'what is this');

  test.each([
    ['several roots above one row count', print('psql unaligned', twoRoots), [twoRoots]],
    ['several roots with a padded row between', print('psql tuples only', twoRoots), [twoRoots]],
    ['several roots in a box', print('psql border 2', twoRoots), [twoRoots]],
    ['rule actions', print('bare', [...action('a'), '', ...action('b')]), [[...action('a'), '', ...action('b')]]],
    ['one statement twice', print('bare', [...action('a'), '', ...action('a')]), [action('a'), action('a')]],
    ['a header over only the first of two', `QUERY PLAN\n${twoRoots.join('\n')}`, [costsOff, costsOff]],
    ['lost indentation', flat.join('\n'), [flat]],
    ['a strange line in its midst', strange.join('\n'), [strange]],
    ['a fence on the same line', `Look: \`\`\`${costsOff.join('\n')}\`\`\` Why?`, [costsOff]],
    ['tabs for blanks', costsOff.join('\n').replace(' '.repeat(8), '\t'), [costsOff]],
    ['one value with escaped breaks', `Explain String\n${shape.join('\\n')}`, [shape]],
    ['records without labels', print('mysql vertical', shape).replaceAll('Explain String: ', ''), [shape]],
    ['raw batch output', ['Explain String', ...fragments].join('\n'), [fragments]],
    ['an unknown form under the header', 'QUERY PLAN\n----------\n Novelty\n(1 row)', [['Novelty']]],
    ['another result nearby', ` version\n---------\n 18.1\n(1 row)\n\n${print('psql aligned', costsOff)}`, [costsOff]],
    ['prose alone', 'Hash Join\n\nSeq Scan on loans is what I want.\nSELECT 1;', []],
  ])('%s', (_, text, expected) => {
    expect(plansIn(text)).toEqual(expected);
  });
});

describe('cut short', () => {
  const without = (text: string, part: string) => text.replace(new RegExp(`.*${part}.*\n`), '');

  test.each([
    ['psql aligned', postgres, 'Index Cond', 11],
    ['psql in Chinese', postgres, 'Index Cond', 11],
    ['psql expanded', postgres, 'Index Cond', 16],
    ['mysql table', fragments, 'TABLE: books', 31],
    ['numbered grid', shape, 'hashJoin', 3],
  ])('%s', (framing, plan, part, line) => {
    const { cutShort } = onlyCapture(without(print(framing, plan), part)).plan ?? {};
    const reason = `the client counted ${plan.length} rows, but only ${plan.length - 1} are here`;
    expect(cutShort).toEqual({ line, reason });
  });

  const log = ['', 'Hint log:', 'Used: ORDERED', 'UnUsed:', 'SyntaxError:'];
  test.each([
    ['the Hint log counts', print('mysql table', [...shape, ...log])],
    ['the Hint log was left out', print('mysql table', shape).replace('4 rows', '9 rows')],
    ['blank rows were lost', print('mysql table', fragments).replace(/^\| +\|\n/gm, '')],
    ['the count is too small', print('psql aligned', postgres).replace('9 rows', '8 rows')],
    [
      "the count is the query's",
      print('psql aligned', [...costsOff, 'Optimizer: GPORCA']).replace('5 rows', '5000 rows'),
    ],
  ])('not where %s', (_, text) => {
    expect(onlyCapture(text).plan).not.toHaveProperty('cutShort');
  });
});
