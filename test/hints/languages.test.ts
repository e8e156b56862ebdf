import { expect, test } from 'vitest';
import { dialectFor } from '../../src/dialects/index.js';
import { fixOf, replacing } from '../../src/hints/edits.js';
import { readLooseHints } from '../../src/hints/find.js';
import { applyFixes, type DialectName } from '../../src/index.js';

const PRINTED: Partial<Record<DialectName, string[]>> = {
  postgres: [
    'NoSeqScan("my ""t""")',
    'BitmapScanRegexp(t a b)',
    'DisableIndex(t a)',
    'NoMergeJoin(a b c)',
    'Leading(a b c)',
    'Leading((a (b c)))',
    'Memoize(a b)',
    'Rows(a b *0.5)',
    'Parallel(t 2 hard)',
    'Set(work_mem "4 MB")',
  ],
  hologres: ['Leading(a b c)', 'Leading(a (b c))', 'NoGather(a)', 'RuntimeFilter(a b)'],
  doris: ['LEADING(a broadcast {b shuffle `shuffle`})', '[shuffle]', "SET_VAR(a=1, b='x y')"],
  starrocks: ['[BUCKET]', '[UNREORDER]', 'SET_VAR(a=true)'],
};

test.each(
  Object.entries(PRINTED).flatMap(([name, texts]) => texts.map((text) => [name as DialectName, text] as const)),
)('%s prints what it read of %s', (name, text) => {
  const { language } = dialectFor(name);
  expect(readLooseHints(text, language).map(({ demand }) => demand && language.print(demand))).toEqual([text]);
});

test('of two fixes that overlap, the later is left out whole', () => {
  const fix = (...spans: [number, number][]) =>
    fixOf(
      '',
      spans.map(([start, end]) => replacing({ start, end }, '_')),
      'safe',
    );
  expect(applyFixes('abcdefghij', [fix([2, 4]), fix([0, 1], [3, 5]), fix([7, 9])])).toBe('ab_efg_j');
});
