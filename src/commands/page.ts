import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.js';
import { VERSION } from '../cli/version.js';
import { save } from '../files/write.js';
import { printable } from '../report/text.js';

export class Page extends BaseCommand {
  static override summary = 'Write an offline HTML page to paste plans into';

  static override description =
    `The page is one file that works in a browser without Node or a network. Paste two plans or a profile, and the SQL, and it shows the report of verify, diff, analyze or lint as you type. Nothing pasted leaves the page.

Exits 2 if the file cannot be written.`;

  static override usage = 'page [--output FILE]';

  static override examples = [
    { description: 'Write hintcheck.html, to hand to a colleague', command: 'hintcheck page' },
  ];

  static override flags = {
    output: Flags.string({
      char: 'o',
      default: 'hintcheck.html',
      summary: 'The file to write, or "-" to print the page',
      helpValue: 'FILE',
    }),
  };

  async run(): Promise<void> {
    const { output } = (await this.parse(Page)).flags;
    const { pageHtml } = await import('../page/index.js');
    if (output === '-') return void process.stdout.write(pageHtml(VERSION));
    await save(output, pageHtml(VERSION));
    process.stdout.write(printable(`Wrote ${output}. Open it in a browser, or send it to a colleague.\n`));
  }
}
