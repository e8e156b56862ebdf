import { HintcheckError } from '../errors.js';
import { EXIT } from '../report/problems.js';
import { redactAll } from '../report/redact/index.js';
import type { Report, Sources } from '../report/types.js';
import { BaseCommand } from './base-command.js';
import { deliver } from './deliver.js';
import { displayName, type Paths, readSources } from './files.js';
import { complain, usageError } from './messages.js';
import { type TargetFlags, targetsOf } from './targets.js';

/** What a shell reports for Ctrl-C. */
const EXIT_ON_INTERRUPT = 130;

interface ReportFlags extends TargetFlags {
  readonly redact?: boolean;
  readonly tree?: boolean;
  readonly strict?: boolean;
  readonly hint?: readonly string[];
}

/** What sets one command apart: its call to the library and its view of the result. */
export interface Job<R> {
  /** `trees` is true where some report draws the plans. */
  compute(texts: Partial<Record<keyof Paths, string>>, trees: boolean): R | Promise<R>;
  /** Texts that the result points into and that no file held. */
  fetched?(result: R): Sources;
  view(result: R, grading: { readonly sources: Sources; readonly strict?: boolean }): Report;
}

/** A command that reads named inputs and reports one result. */
export abstract class ReportCommand extends BaseCommand {
  protected async report<R>(paths: Paths, flags: ReportFlags, job: Job<R>): Promise<void> {
    const targets = targetsOf(flags, Object.values(paths).filter(Boolean));
    const trees = flags.tree || targets.some(({ format }) => format === 'html');
    let sources: Sources = {};
    try {
      sources = await readSources(paths);
      const texts = Object.fromEntries(Object.entries(sources).map(([input, { text }]) => [input, text]));
      const result = await job.compute(texts, trees);
      const found = { result, sources: { ...job.fetched?.(result), ...withHints(sources, flags) } };
      const shown = flags.redact ? redactAll(found.result, found.sources) : found;
      const report = job.view(shown.result, { sources: shown.sources, strict: flags.strict });
      await deliver(report, targets, flags);
    } catch (error) {
      if (!(error instanceof HintcheckError)) throw error;
      const { message } = flags.redact ? redactAll({ message: error.message }, sources).result : error;
      const path = error.input && pathOf(error.input, paths);
      complain(message, path ? { file: displayName(path), line: error.line } : undefined);
      process.exitCode = error.code === 'interrupted' ? EXIT_ON_INTERRUPT : EXIT.unchecked;
    }
  }
}

/** One file may hold both plans, and a plan's file may echo the statement. */
function pathOf(input: keyof Paths, paths: Paths): string | undefined {
  return input === 'hint' ? '--hint' : (paths[input] ?? paths.after ?? paths.plan);
}

function withHints(sources: Sources, { hint }: ReportFlags): Sources {
  return hint ? { ...sources, hint: { name: '--hint', text: hint.join('\n') } } : sources;
}

/** `[BEFORE] AFTER`: a file given alone holds the plan after, or both plans. */
export function planPair([first, second, third]: readonly string[]): Paths {
  if (third !== undefined)
    throw usageError(`${third} is one file too many: give two plans at most, and SQL with --sql`);
  return second === undefined ? { after: first } : { before: first, after: second };
}
