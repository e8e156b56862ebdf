import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { inProject, sandbox } from '../cli/sandbox.js';

const PAGES = [
  'README.md',
  'fixtures/README.md',
  ...readdirSync(inProject('docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

const trimmed = (text) => text.replace(/ +$/gm, '').trim();

function inCopyOfFixtures(commands) {
  const box = sandbox();
  cpSync(inProject('fixtures'), box.path('fixtures'), { recursive: true });
  return box.bash(`npx() { "$@"; }; exec 2>&1\n${commands.join('\n')}`);
}

describe.each(PAGES)('%s', (page) => {
  const tokens = new MarkdownIt().parse(readFileSync(inProject(page), 'utf8'), {});
  const fences = tokens.filter(({ type }) => type === 'fence');

  for (const [index, { info, content, map }] of fences.entries()) {
    if (info === 'console') {
      test(`the session at line ${map[0] + 1} prints what it shows`, () => {
        const lines = content.split('\n');
        const commands = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
        const shown = lines.filter((line) => !line.startsWith('$ ')).join('\n');
        expect(trimmed(inCopyOfFixtures(commands).stdout)).toBe(trimmed(shown));
      });
    } else if (info === 'js' && fences[index + 1]?.info === 'text') {
      test(`the program at line ${map[0] + 1} prints what it shows`, () => {
        const options = { cwd: inProject('.'), encoding: 'utf8' };
        const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '--eval', content], options);
        expect(trimmed(stdout + stderr)).toBe(trimmed(fences[index + 1].content));
      });
    }
  }

  test('its links lead to files', () => {
    const targets = tokens
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
      .filter((target) => !/^(?:https?:|#)/.test(target));
    expect(targets.filter((target) => !existsSync(inProject(join(dirname(page), target.split('#')[0]))))).toEqual([]);
  });
});

test("the README's first command passes", () => {
  const [, command] = /^npm ci && (.*?) +#/m.exec(readFileSync(inProject('README.md'), 'utf8'));
  expect(inCopyOfFixtures([command])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('✔ effective'),
  });
});

test('the page on input states every limit', () => {
  const page = readFileSync(inProject('docs/input.md'), 'utf8');
  const limits = Array.from(
    readFileSync(inProject('src/limits.ts'), 'utf8').matchAll(/limit of ([\d,]+)/g),
    ([, most]) => most,
  );
  expect(limits.length).toBeGreaterThan(3);
  expect(limits.filter((most) => !page.includes(`| ${most} `))).toEqual([]);
});
