import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.js';
import { dialect, fileArgument, repeatable, reportFlags, strict, tree } from '../cli/flags.js';
import { parameterCase, serverFlags } from '../cli/server-flags.js';

export class Run extends BaseCommand {
  static override summary = 'Ask a live server for both plans, and say whether each hint took effect';

  static override description =
    `Sends EXPLAIN for one statement of the file, without and with its hints, and verifies them. Nothing else in the file is sent, and the statement is not run unless you pass --analyze. To plan it, the server may still call a function that is marked STABLE or IMMUTABLE.

Exits 1 if a hint is ignored or invalid; 2 if it could not connect, or the server rejects the statement itself.`;

  static override usage = 'run FILE --url URL [--each] [--prune] [--analyze] [--save DIR] [FLAGS]';

  static override examples = [
    {
      description: 'Judge the hints of a statement',
      command: `hintcheck run query.sql --url "$DATABASE_URL" --setup "LOAD 'pg_hint_plan'"`,
    },
    {
      description: 'Try two sets of values for $1, and keep the plans',
      command: `hintcheck run query.sql --url "$DATABASE_URL" --params '[7]' --params '[90000]' --save plans`,
    },
    {
      description: 'Take out the hints that the plan does not need',
      command: 'hintcheck run query.sql --url "$DATABASE_URL" --prune | git apply',
    },
  ];

  static override args = { file: fileArgument('The SQL, with its hints') };

  static override flags = {
    each: Flags.boolean({ summary: 'Also plan without each hint in turn' }),
    prune: Flags.boolean({ summary: 'Print a patch that leaves the fewest hints found to keep the plan' }),
    analyze: Flags.boolean({ summary: 'Run the statement, which must only read, and time it both ways' }),
    runs: Flags.integer({ min: 1, dependsOn: ['analyze'], summary: 'Timed runs; 3 unless given', helpValue: 'N' }),
    save: Flags.string({
      exclusive: ['redact'],
      summary: 'Write NAME.before.txt and NAME.after.txt here',
      helpValue: 'DIR',
    }),
    force: Flags.boolean({ dependsOn: ['save'], summary: 'Overwrite plans that were saved earlier' }),
    line: Flags.integer({ min: 1, summary: 'Take the statement at this line of the file', helpValue: 'N' }),
    advice: Flags.string({ summary: "PostgreSQL's plan advice, set for the hinted plan alone", helpValue: 'TEXT' }),
    dialect,
    strict,
    tree,
    ...serverFlags,
    params: parameterCase({ ...repeatable, summary: 'One case of values for the placeholders: [7] or {"id": 7}' }),
    ...reportFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Run);
    const { runLive } = await import('../cli/run-live.js');
    await runLive(args.file, flags);
  }
}
