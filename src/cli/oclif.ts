// The parts of oclif that only help and completion need.
import type { Command } from '@oclif/core/command';
import { Config } from '@oclif/core/config';
import { run } from '@oclif/core/run';
import { settings } from '@oclif/core/settings';

function loadConfig(): Promise<Config> {
  // oclif would look for TypeScript sources under NODE_ENV=test, and start PowerShell to learn the shell's name.
  settings.enableAutoTranspile = false;
  process.env.SHELL ??= 'unknown';
  return Config.load(import.meta.url);
}

/** Shows help or the version, or throws for a command that does not exist. */
export async function runOclif(args: string[]): Promise<void> {
  await run(args, await loadConfig());
}

export async function describeCommands(): Promise<readonly Command.Loadable[]> {
  return (await loadConfig()).commands;
}
