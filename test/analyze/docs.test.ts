import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FINDING_CODES, FINDING_RULES } from '../../src/analyze/rules/index.js';
import { count } from '../../src/words.js';

const [, ...sections] = readFileSync(new URL('../../docs/findings.md', import.meta.url), 'utf8').split('\n### ');

test('the page has a section for each finding', () => {
  expect(sections.map((section) => section.split('\n')[0])).toEqual(FINDING_CODES);
});

test.each(FINDING_CODES)('%s has its summary, and its thresholds in bold', (code) => {
  const section = sections.find((text) => text.startsWith(`${code}\n`)) ?? '';
  const { summary, thresholds } = FINDING_RULES[code];
  expect(section).toContain(summary);
  const bold = Array.from(section.matchAll(/\*\*(?<number>[\d,]+)\*\*/g), (match) => match.groups?.number);
  expect(bold).toEqual(Object.values(thresholds).map(count));
});
