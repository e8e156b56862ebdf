import * as Args from '@oclif/core/args';
import { BaseCommand } from '../cli/base-command.js';
import { completionScript, SHELLS, type Shell } from '../cli/completion.js';

export class Completion extends BaseCommand {
  static override summary = 'Print a script that completes commands and flags in your shell';

  static override usage = 'completion bash|zsh|fish';

  static override examples = [
    { description: 'In ~/.bashrc', command: 'eval "$(hintcheck completion bash)"' },
    { description: 'In ~/.zshrc, after compinit', command: 'eval "$(hintcheck completion zsh)"' },
    { description: 'In ~/.config/fish/config.fish', command: 'hintcheck completion fish | source' },
  ];

  static override args = {
    shell: Args.custom<Shell>({ description: 'Your shell', options: SHELLS, ignoreStdin: true })({ required: true }),
  };

  async run(): Promise<void> {
    const { args } = await this.parse(Completion);
    const { describeCommands } = await import('../cli/oclif.js');
    process.stdout.write(completionScript(args.shell, await describeCommands()));
  }
}
