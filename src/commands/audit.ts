import * as Flags from '@oclif/core/flags';
import { BaseCommand } from '../cli/base-command.js';
import { dialect, engineVersion, filesArgument, reportFlags, schema } from '../cli/flags.js';

const { redact: _, ...otherReportFlags } = reportFlags;

export class Audit extends BaseCommand {
  static override summary = "Find the dead hints and the changes of plan in a server's logs";

  static override description =
    `Reads PostgreSQL's stderr log, csvlog and jsonlog, the CSV log of Cloudberry and Greenplum, an export of Hologres's hg_query_log, and the fe.audit.log and query profiles of Doris and StarRocks. Literals are masked unless you ask for them.

Exits 1 if a hint is ignored or invalid in any call; 2 if a file is no log.`;

  static override usage = 'audit LOGS... [--since TIME] [--until TIME] [--save DIR] [FLAGS]';

  static override examples = [
    { description: 'Audit a log', command: 'hintcheck audit fixtures/postgres/postgresql.log' },
    {
      description: "Write a page that shows each query's plans over time",
      command: 'hintcheck audit fixtures/postgres/postgresql.log --report html=audit.html',
    },
  ];

  static override args = { files: filesArgument('Logs, profiles or folders of them, plain or gzipped') };

  static override flags = {
    since: Flags.string({
      summary: 'Leave out earlier calls: "2026-11-03 14:30", on the log\'s clock',
      helpValue: 'TIME',
    }),
    until: Flags.string({ summary: 'Leave out later calls', helpValue: 'TIME' }),
    query: Flags.string({ summary: 'Audit only the query with this id', helpValue: 'ID' }),
    save: Flags.string({
      summary: "Write each query's SQL and plans, with their real literals, to this folder",
      helpValue: 'DIR',
    }),
    'show-literals': Flags.boolean({ summary: 'Print statements with their real literals', exclusive: ['redact'] }),
    // Masking is the default here, but a script may pass this to every command.
    redact: Flags.boolean({ hidden: true }),
    schema,
    dialect,
    'engine-version': engineVersion,
    strict: Flags.boolean({ summary: 'Also fail on a hint that cannot be verified' }),
    ...otherReportFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Audit);
    const { runAudit } = await import('../cli/run-audit.js');
    await runAudit({
      ...flags,
      files: args.files,
      engineVersion: flags['engine-version'],
      showLiterals: flags['show-literals'],
    });
  }
}
