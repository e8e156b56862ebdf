import type { Command } from '@oclif/core/command';
import type { Config } from '@oclif/core/config';
import { Analyze } from './analyze.js';
import { Completion } from './completion.js';
import { Diff } from './diff.js';
import { Lint } from './lint.js';
import { Verify } from './verify.js';

type CommandClass = Pick<Command.Class, 'usage' | 'flags' | 'examples'> &
  (new (
    argv: string[],
    config: Config,
  ) => Command);

/** Every start loads these files, so each imports its part of the library inside `run`. */
export const commands: Readonly<Record<string, CommandClass>> = {
  verify: Verify,
  lint: Lint,
  diff: Diff,
  analyze: Analyze,
  completion: Completion,
};

export function commandNamed(name: string): CommandClass | undefined {
  return Object.hasOwn(commands, name) ? commands[name] : undefined;
}
