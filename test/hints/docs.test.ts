import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CAUSES, WARNINGS } from '../../src/hints/causes.js';
import { verify } from '../../src/index.js';
import { DIALECT_NAMES } from '../../src/plan/types.js';
import { inProject } from '../cli/sandbox.js';

const read = (path: string) => readFileSync(inProject(path), 'utf8');

test.each([
  ['Causes', CAUSES],
  ['Warnings', WARNINGS],
])('the page lists all %s with their meanings', (heading, codes) => {
  const section =
    read('docs/verdicts.md')
      .split('\n## ')
      .find((text) => text.startsWith(heading)) ?? '';
  const rows = Array.from(section.matchAll(/^\| `(?<code>[a-z\d-]+)` \| (?<meaning>.*) \|$/gm), (row) => row.slice(1));
  expect(Object.fromEntries(rows)).toEqual(codes);
});

test('some test expects each cause', () => {
  const files = readdirSync(inProject('test'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.test.ts'),
  );
  const tests = files.map((name) => read(`test/${name}`)).join('\n');
  expect(Object.keys(CAUSES).filter((code) => !new RegExp(`[':]${code}[',]`).test(tests))).toEqual([]);
});

test.each(DIALECT_NAMES)('the %s example has an effective, an ignored and a redundant hint', (name) => {
  const [before, after = '', sql] = ['before.txt', 'after.txt', 'query.sql'].map((file) =>
    read(`fixtures/${name}/${file}`),
  );
  const { dialect, hints, warnings } = verify({ before, after, sql });
  expect({ dialect, warnings }).toEqual({ dialect: name, warnings: [] });
  expect(hints.map(({ verdict }) => verdict).sort()).toEqual(['effective', 'ignored', 'redundant']);
  expect(hints.find(({ verdict }) => verdict === 'ignored')?.fix?.edits).toHaveLength(1);
});
