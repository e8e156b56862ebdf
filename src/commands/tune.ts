import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.js';
import { dialect, fileArgument, repeatable, reportFlags, tree } from '../cli/flags.js';
import { parameterCase, seconds, serverFlags } from '../cli/server-flags.js';

const { 'run-hint-subqueries': _, ...connecting } = serverFlags;

export class Tune extends BaseCommand {
  static override summary = 'Find faster hints for a query by running it, and print the statement to deploy';

  static override description =
    `Runs one statement of the file many times, under other hints each time, so the statement must only read. Only SQL goes to standard output: the fastest statement found, or the same one where nothing beats the noise. Ctrl-C ends the search with the best so far.

Exits 0 whether or not it finds faster hints; 2 if it could not connect, or may not run the statement.`;

  static override usage = 'tune FILE --url URL [--budget SECONDS] [--params JSON] [FLAGS]';

  static override examples = [
    {
      description: 'Search for a minute, and save the statement with its hints',
      command: 'hintcheck tune query.sql --url "$DATABASE_URL" --output tuned.sql',
    },
    {
      description: 'Make two sets of values faster, and neither slower',
      command: `hintcheck tune query.sql --url "$DATABASE_URL" --params '[7]' --params '[90000]' --budget 20`,
    },
    {
      description: "Print the row for pg_hint_plan's hint table, where the application cannot be changed",
      command: 'hintcheck tune query.sql --url "$DATABASE_URL" --as hint-table',
    },
  ];

  static override args = { file: fileArgument('The SQL, with or without hints') };

  static override flags = {
    budget: seconds({ summary: 'The time for the whole search; 60 unless given', helpGroup: undefined }),
    as: Flags.option({
      options: ['hints', 'advice', 'hint-table', 'baseline'] as const,
      summary: "Write hints, PostgreSQL's plan advice, or the SQL that stores the hints on the server",
    })(),
    line: Flags.integer({ min: 1, summary: 'Take the statement at this line of the file', helpValue: 'N' }),
    dialect,
    tree,
    ...connecting,
    timeout: seconds({ summary: 'A time limit on each run, beside the one that the budget sets' }),
    params: parameterCase({ ...repeatable, summary: 'One case of values for the placeholders: [7] or {"id": 7}' }),
    ...reportFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Tune);
    const { runTune } = await import('../cli/run-tune.js');
    await runTune(args.file, flags);
  }
}
