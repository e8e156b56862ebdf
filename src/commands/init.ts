import { BaseCommand } from '../cli/base-command.js';
import { dialect, reportFlags } from '../cli/flags.js';
import { printable } from '../report/text.js';
import { count, counted, listed } from '../words.js';

export class Init extends BaseCommand {
  static override summary = 'Write a hintcheck.yaml for the queries in this folder';

  static override description =
    `Looks for SQL files, MyBatis mappers and source code with hints or captured plans, and works out their engine. It never overwrites a config.

Exits 2 if there is a config already, no query, or nothing that shows the engine.`;

  static override usage = 'init [--dialect NAME]';

  static override examples = [{ description: 'Name the engine', command: 'hintcheck init --dialect postgres' }];

  static override flags = { dialect, encoding: reportFlags.encoding };

  async run(): Promise<void> {
    const { flags } = await this.parse(Init);
    const { init } = await import('../gate/init.js');
    const { path, config, alternatives, files, withPlans } = await init(flags.dialect, flags.encoding);
    const lines = [
      `Wrote ${path}: ${counted(files, 'file')} for ${config.dialect}, ${count(withPlans)} with a captured plan.`,
      alternatives.length > 0 && `The hints also fit ${listed(alternatives)}: make sure of "dialect".`,
      withPlans < files && 'Without a plan a query is only linted. For plans from a server, add',
      withPlans < files && `  connection: \${DATABASE_URL}`,
      'Next, "hintcheck check" lists the faults. "hintcheck check --update" accepts',
      'those that are left and writes the baselines, which you commit.',
    ];
    process.stdout.write(printable(`${lines.filter(Boolean).join('\n')}\n`));
  }
}
