import * as Flags from '@oclif/core/flags';
import type { Arg } from '@oclif/core/interfaces';
import { BaseCommand } from '../cli/base-command.js';
import { dialect, engineVersion, fileArgument, reportFlags, schema, sql } from '../cli/flags.js';
import { parameterCase, serverFlags } from '../cli/server-flags.js';
import { usageError } from '../errors.js';
import { PIN_FORMS } from '../pin/types.js';

export class Pin extends BaseCommand {
  static override summary = 'Write the hints that ask for a plan';

  static override description =
    `Prints the hints in the engine's own syntax or, with --sql, the statement with them put in. Only SQL goes to standard output; what the engine's hints cannot express is said on standard error.

With --url it proves the hints by planning with them, and exits 1 if the server then gives another plan. Exits 2 if it could not read the plan.`;

  static override usage = 'pin PLAN [--sql FILE] [--from FILE] [--url URL] [FLAGS]';

  static override examples = [
    { description: 'Print the hints for a good plan', command: 'hintcheck pin fixtures/postgres/after.txt' },
    {
      description: 'Put into a statement only the hints that lead from a bad plan to a good one',
      command:
        'hintcheck pin fixtures/cloudberry/after.txt --from fixtures/cloudberry/before.txt --sql fixtures/cloudberry/query.sql --output pinned.sql',
    },
    {
      description: 'Check on a server that the hints bring the plan back',
      command: 'hintcheck pin good-plan.txt --sql query.sql --url "$DATABASE_URL"',
    },
    {
      description: "Print the SQL that puts them into pg_hint_plan's hint table, and the SQL that undoes it",
      command: 'hintcheck pin good-plan.txt --sql query.sql --url "$DATABASE_URL" --as hint-table',
    },
  ];

  static override args = {
    plan: {
      ...fileArgument('The plan to ask for; with --url, by default the one that the server gives now'),
      required: false,
    } as Arg<string | undefined>,
  };

  static override flags = {
    sql,
    from: Flags.string({ summary: 'The plan you get now: write only the hints needed to leave it', helpValue: 'FILE' }),
    as: Flags.option({
      options: PIN_FORMS,
      summary: "Write hints, PostgreSQL's plan advice, or the SQL that stores the hints on the server",
    })(),
    schema,
    dialect,
    'engine-version': engineVersion,
    ...serverFlags,
    params: parameterCase({ summary: 'Values for the placeholders: [7] or {"id": 7}' }),
    ...reportFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Pin);
    const isLive = flags.url !== undefined;
    const idle = [...Object.keys(serverFlags), 'params'].find((name) => name in flags);
    if (!isLive && idle) throw usageError(`--${idle} needs --url, the server to prove the hints on`);
    if (isLive && flags.sql === undefined) throw usageError('--url needs --sql, the statement to plan');
    if (!isLive && args.plan === undefined) throw usageError(`an argument is missing. Usage: hintcheck ${Pin.usage}`);
    const { runPin } = await import('../cli/run-pin.js');
    await runPin(args.plan, flags);
  }
}
