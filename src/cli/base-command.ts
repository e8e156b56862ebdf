import { Command } from '@oclif/core/command';
import type { Config } from '@oclif/core/config';
import { parse } from '@oclif/core/parser';

/** oclif takes longer to load its configuration than a check takes, so commands do without `this.config`. */
export abstract class BaseCommand extends Command {
  constructor(argv: string[]) {
    super(argv, { bin: 'hintcheck' } as Config);
  }

  /** Command's own `parse` asks the configuration for hooks. */
  protected override parse: Command['parse'] = (options) => parse(this.argv, options ?? {});
}
