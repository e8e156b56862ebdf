import * as Args from '@oclif/core/args';
import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.js';
import { reportFlags } from '../cli/flags.js';

export class Check extends BaseCommand {
  static override summary = "Gate a repository's queries on dead hints and plan regressions";

  static override description =
    `Reads hintcheck.yaml, and checks each query against its plan and its baseline. Plans come from NAME.after.txt and NAME.before.txt beside the query, or from the config's connection. A query with no plan is linted.

Exits 1 on a new failure or a plan that differs from its baseline; 2 if a query could not be checked.`;

  static override usage = 'check [FILES...] [--update] [FLAGS]';

  static override examples = [
    { description: 'Check every query', command: 'hintcheck check --config fixtures/repository/hintcheck.yaml' },
    {
      description: 'Check the second of four shards, and write a report for the CI server',
      command: 'hintcheck check --config fixtures/repository/hintcheck.yaml --shard 2/4 --report junit=hints.xml',
    },
  ];

  static override args = {
    files: Args.string({
      description: 'Check only the queries of these SQL files, plans, baselines or folders',
      multiple: true,
      ignoreStdin: true,
    }),
  };

  static override flags = {
    config: Flags.string({ char: 'c', summary: 'The config, if not the nearest hintcheck.yaml', helpValue: 'FILE' }),
    update: Flags.boolean({ char: 'u', summary: 'Store the baselines, and accept the failures that there are' }),
    changed: Flags.string({
      summary: 'Check only the queries of the files listed in this file, or on standard input for "-"',
      helpValue: 'FILE',
    }),
    shard: Flags.string({ summary: 'Check one part of the files, such as 2/4', helpValue: 'INDEX/TOTAL' }),
    verbose: Flags.boolean({ summary: 'List every warning, and the failures that are accepted or suppressed' }),
    ...reportFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Check);
    const { runCheck } = await import('../cli/run-check.js');
    await runCheck(args.files ?? [], flags);
  }
}
