import { Command } from '@oclif/core/command';
import { parse } from '@oclif/core/parser';

/**
 * oclif takes longer to load its configuration than a check takes, so a command starts with one that is not loaded.
 * A command that needs it calls `this.config.load()`.
 */
export abstract class BaseCommand extends Command {
  /** Command's own `parse` asks the configuration for hooks. */
  protected override parse: Command['parse'] = (options) => parse(this.argv, options ?? {});
}
