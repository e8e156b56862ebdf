import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { commands } from '../../src/commands/index.js';
import { sandbox } from './sandbox.js';

const lacks = (program: string) => spawnSync(program, ['--version']).status !== 0;

test.each(Object.keys(commands))('%s --help has examples', (name) => {
  expect(sandbox().run([name, '--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('EXAMPLES') });
});

test('--version', () => {
  expect(sandbox().run('--version').stdout).toMatch(/^hintcheck\/\d+\.\d+\.\d+/);
});

const COMPLETIONS = [
  ['ver', 'verify'],
  ['lint --fi', '--fix'],
  ['verify a.txt --dialect st', 'starrocks'],
  ['completion z', 'zsh'],
];

test.each(COMPLETIONS)('bash completes "%s"', (typed, word) => {
  const call = `COMP_WORDS=(hintcheck ${typed}); COMP_CWORD=${typed.split(' ').length}`;
  const [current, previous] = `hintcheck ${typed}`.split(' ').reverse();
  const script = `eval "$(hintcheck completion bash)"; ${call}; _hintcheck hintcheck ${current} ${previous}; echo $COMPREPLY`;
  expect(sandbox().bash(script).stdout).toBe(`${word}\n`);
});

test.skipIf(lacks('fish')).each(COMPLETIONS)('fish completes "%s"', (typed, word) => {
  const box = sandbox();
  const script = `${box.run('completion fish').stdout}\ncomplete -C 'hintcheck ${typed}'`;
  expect(box.spawn('fish', ['--no-config', '-c', script]).stdout.split(/\s/)[0]).toBe(word);
});

test.skipIf(lacks('zsh'))('zsh registers the completion', () => {
  const box = sandbox();
  const script = `autoload compinit; compinit -D -u\n${box.run('completion zsh').stdout}\necho $_comps[hintcheck]`;
  expect(box.spawn('zsh', ['-fc', script])).toMatchObject({ stdout: '_hintcheck\n', stderr: '' });
});

// util-linux's `script` gives the command a terminal.
test.skipIf(lacks('script')).each([
  ['NO_COLOR=', true],
  ['NO_COLOR=1', false],
])('on a terminal with %s, colour is %s', (setting, colored) => {
  const run = sandbox().bash(`TERM=xterm ${setting} script -qc '"$NODE" "$CLI" analyze after.txt' /dev/null`);
  expect(run.stdout).toContain('No findings');
  expect(run.stdout.includes('\x1b[')).toBe(colored);
});
