import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.js';
import { dialect, engineVersion, filesArgument, reportFlags, schema } from '../cli/flags.js';

export class Lint extends BaseCommand {
  static override summary = 'Find faulty hints in SQL and source code, with no plan and no server';

  static override description =
    `Reads SQL files, templates, function bodies and the strings in source code, and points at each hint that the engine will ignore or reject.

Exits 1 if a hint is ignored or invalid; 2 if a file could not be linted or fixed.`;

  static override usage = 'lint PATHS... [--fix] [FLAGS]';

  static override examples = [
    { description: 'Lint one file', command: 'hintcheck lint fixtures/hologres/query.sql' },
    {
      description: 'Name the engine and its version, and write a report for code scanning too',
      command:
        'hintcheck lint fixtures/postgres/query.sql --dialect postgres --engine-version 16 --report sarif=hints.sarif',
    },
  ];

  static override args = {
    files: filesArgument("Folders, SQL files, source code, MyBatis mappers or dbt's manifest.json"),
  };

  static override flags = {
    fix: Flags.boolean({ summary: 'Apply the safe fixes in place, and change no other byte' }),
    schema,
    'unsafe-fixes': Flags.boolean({ summary: 'As --fix, and also apply the fixes that may not be what was meant' }),
    dialect,
    'engine-version': engineVersion,
    strict: Flags.boolean({ summary: 'Also fail on a hint that cannot be read, or that the SQL alone cannot settle' }),
    ...reportFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Lint);
    const { runLint } = await import('../cli/run-lint.js');
    const unsafe = flags['unsafe-fixes'];
    await runLint(args.files, { ...flags, fix: flags.fix || unsafe, unsafe, engineVersion: flags['engine-version'] });
  }
}
