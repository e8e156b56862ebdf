import { fileURLToPath } from 'node:url';
import { Config } from '@oclif/core/config';
import { run } from '@oclif/core/run';
import { settings } from '@oclif/core/settings';
import { commandNamed } from '../commands/index.js';
import { EXIT } from '../report/problems.js';
import { describeFailure } from './failures.js';
import { fileError } from './files.js';
import { complain } from './messages.js';

export { commands } from '../commands/index.js';

export async function main(argv: readonly string[]): Promise<void> {
  const args = argv[0] === 'help' ? [...argv.slice(1), '--help'] : [...argv];
  const fail = (error: unknown): void => {
    complain(describeFailure(error, args));
    process.exitCode = EXIT.unchecked;
  };
  process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') fail(fileError(error, 'the report cannot be printed'));
    process.exit();
  });
  await dispatch(args).catch(fail);
}

/** A command runs at once. Help, the version and anything unknown go to oclif. */
async function dispatch(args: string[]): Promise<void> {
  // oclif would look for TypeScript sources under NODE_ENV=test, and start PowerShell to learn the shell's name.
  settings.enableAutoTranspile = false;
  process.env.SHELL ??= 'unknown';
  const root = fileURLToPath(new URL('..', import.meta.url));
  const [name = '', ...rest] = args;
  const Known = commandNamed(name);
  if (Known && !rest.includes('--help') && !rest.includes('-h')) await new Known(rest, new Config({ root })).run();
  else await run(args, root);
}
