import type { Command } from '@oclif/core/command';
import { Analyze } from './analyze.js';
import { Audit } from './audit.js';
import { Check } from './check.js';
import { Completion } from './completion.js';
import { Diff } from './diff.js';
import { Init } from './init.js';
import { Lint } from './lint.js';
import { Page } from './page.js';
import { Pin } from './pin.js';
import { Run } from './run.js';
import { Tune } from './tune.js';
import { Verify } from './verify.js';

type CommandClass = Pick<Command.Class, 'usage' | 'flags' | 'examples'> & (new (argv: string[]) => Command);

/** Every start loads these files, so each but `verify` imports what only it needs inside `run`. */
export const commands: Readonly<Record<string, CommandClass>> = {
  verify: Verify,
  run: Run,
  lint: Lint,
  diff: Diff,
  analyze: Analyze,
  tune: Tune,
  pin: Pin,
  audit: Audit,
  check: Check,
  page: Page,
  init: Init,
  completion: Completion,
};

export function commandNamed(name: string): CommandClass | undefined {
  return Object.hasOwn(commands, name) ? commands[name] : undefined;
}
