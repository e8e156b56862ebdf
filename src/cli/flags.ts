import * as Args from '@oclif/core/args';
import * as Flags from '@oclif/core/flags';
import type { Arg } from '@oclif/core/interfaces';
import { DIALECT_NAMES } from '../plan/types.js';
import { FORMAT_NAMES } from '../report/index.js';

/** Without `ignoreStdin`, oclif would take piped text for a missing argument. */
function fileOptions(description: string): { description: string; required: true; ignoreStdin: true } {
  return { description: `${description}; "-" is standard input`, required: true, ignoreStdin: true };
}

export function fileArgument(description: string): Arg<string> {
  return Args.string(fileOptions(description));
}

export function filesArgument(description: string): Arg<string[]> {
  return Args.string({ ...fileOptions(description), multiple: true });
}

/** Without `multipleNonGreedy`, `--hint X after.txt` would take the file for a second hint. */
export const repeatable = { multiple: true, multipleNonGreedy: true } as const;

export const sql = Flags.string({ summary: 'The statement that was explained', helpValue: 'FILE' });

export const schema = Flags.string({
  ...repeatable,
  summary: 'DDL that says which views, partitions and indexes there are: a dump, or a folder of migrations',
  helpValue: 'FILE',
});

export const dialect = Flags.option({
  options: DIALECT_NAMES,
  summary: 'The engine, where the input does not show it',
})();

export const engineVersion = Flags.string({
  summary: "The server's version, for rules that differ by version",
  helpValue: 'VERSION',
});

export const strict = Flags.boolean({ summary: 'Also fail on a hint that is redundant or cannot be verified' });

export const tree = Flags.boolean({ summary: 'Also draw the plans as trees, side by side where they fit' });

/** Every command that reads files and makes a report has these. */
export const reportFlags = {
  encoding: Flags.string({
    summary: 'The encoding of the files, if not UTF-8: gbk, shift_jis, latin1 and so on',
    helpValue: 'NAME',
  }),
  format: Flags.option({
    char: 'f',
    options: FORMAT_NAMES,
    default: 'terminal' as const,
    summary: 'What to print',
    helpGroup: 'report',
  })(),
  output: Flags.string({
    char: 'o',
    summary: 'Write to this file instead of printing',
    helpValue: 'FILE',
    helpGroup: 'report',
  }),
  report: Flags.string({
    ...repeatable,
    summary: 'Also write this format to this file, or print it for "-"',
    helpValue: 'FORMAT=FILE',
    helpGroup: 'report',
  }),
  redact: Flags.boolean({
    summary: 'Mask string and number literals, for a report that leaves the team',
    helpGroup: 'report',
  }),
};
