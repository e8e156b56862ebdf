import * as Flags from '@oclif/core/flags';
import { dialect, engineVersion, fileArgument, reportFlags, sql } from '../cli/flags.js';
import { ReportCommand } from '../cli/report-command.js';
import { pinReport } from '../report/views/pin.js';

export class Pin extends ReportCommand {
  static override summary = 'Write the hints that ask for a plan';

  static override description =
    `Prints the hints in the engine's own syntax or, with --sql, the statement with them put in. Only SQL goes to standard output; what the engine's hints cannot express is said on standard error.

Exits 2 if it could not read the plan.`;

  static override usage = 'pin PLAN [--sql FILE] [--from FILE] [FLAGS]';

  static override examples = [
    { description: 'Print the hints for a good plan', command: 'hintcheck pin fixtures/postgres/after.txt' },
    {
      description: 'Put into a statement only the hints that lead from a bad plan to a good one',
      command:
        'hintcheck pin fixtures/cloudberry/after.txt --from fixtures/cloudberry/before.txt --sql fixtures/cloudberry/query.sql --output pinned.sql',
    },
  ];

  static override args = { plan: fileArgument('The plan to ask for') };

  static override flags = {
    sql,
    from: Flags.string({ summary: 'The plan you get now: write only the hints needed to leave it', helpValue: 'FILE' }),
    as: Flags.option({ options: ['hints', 'advice'] as const, summary: "Write hints, or PostgreSQL's plan advice" })(),
    dialect,
    'engine-version': engineVersion,
    ...reportFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Pin);
    const [{ pin }, { diff }] = await Promise.all([import('../pin/index.js'), import('../diff/index.js')]);
    const options = { dialect: flags.dialect, engineVersion: flags['engine-version'], as: flags.as };
    await this.report({ plan: args.plan, from: flags.from, sql: flags.sql }, flags, {
      compute: ({ plan = '', from, sql }, trees) => {
        const pinned = pin({ plan, from, sql, ...options });
        const pair = { before: from ?? plan, after: plan, sql, dialect: pinned.dialect, trees };
        return { pinned, compared: trees ? diff(pair) : undefined };
      },
      view: pinReport,
    });
  }
}
