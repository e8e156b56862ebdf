// How much of an audit's input was read, and what was left out.
import type { AuditResult, SkippedEntries, SkipReason } from '../../audit/types.js';
import { sum } from '../../collections.js';
import { errorProblem } from '../../problems/index.js';
import type { Problem } from '../../problems/types.js';
import { count, counted } from '../../words.js';
import type { Entry, Section } from '../types.js';
import { entryPlace } from './audit-query.js';
import { uncheckedEntry } from './entries.js';

const SKIP_MESSAGES: Readonly<Record<SkipReason, string>> = {
  cut: "cut short, by the file's end, a crash or a limit on length",
  'no-tabs':
    "whose plan's lines do not start with a tab, as after syslog, a container's prefix or a paste; use the server's own file",
  malformed: "not in the log's format",
  'unreadable-plan':
    "with a plan that is damaged, or in a form that hintcheck does not read, such as auto_explain's XML",
  'unknown-statement': 'with no statement, as from a BEGIN ATOMIC function, or with several that fit the plan',
  'wrong-encoding': 'with a statement that is not in the encoding; name another with --encoding',
  'no-time': 'without a time to compare with --since or --until; add %m to log_line_prefix',
  'over-limit':
    'of queries without hints, past the limit on distinct queries; narrow the audit with --since and --until',
  'hinted-over-limit':
    'of hinted queries, past the limit on distinct queries; narrow the audit with --since and --until',
};

export function inputSection(result: AuditResult, problems: readonly Problem[]): Section {
  return { title: 'Input', entries: [coverageEntry(result), ...problems.map((one) => inputEntry(one, result))] };
}

function coverageEntry({ files, queries, skipped }: AuditResult): Entry {
  const entries = sum(files.map((file) => file.entries)) ?? 0;
  const calls = sum(queries.map((query) => query.calls)) ?? 0;
  const planned = sum(queries.flatMap(({ plans }) => plans.map((plan) => plan.calls))) ?? 0;
  const lost = sum(skipped.map((one) => one.entries)) ?? 0;
  const share = `${count(lost)} (${((100 * lost) / entries).toPrecision(lost === entries ? 3 : 2)}%)`;
  return {
    tone: 'neutral',
    label: 'read',
    message: `${counted(entries, 'entry', 'entries')} in ${counted(files.length, 'file')}, ${lost > 0 ? share : 'none'} skipped: ${counted(calls, 'call')} of ${counted(queries.length, 'query', 'queries')}, ${count(planned)} with a plan`,
  };
}

export function inputProblems({ files, skipped, warnings, queries }: AuditResult): Problem[] {
  const place = { file: files[0]?.file ?? '' };
  return [
    ...files.flatMap(({ file, error }) => (error ? errorProblem(error, file) : [])),
    ...skipped.map((one) => skipProblem(one, queries.length > 0)),
    ...warnings.map(({ code, message }): Problem => ({ code, severity: 'warning', message, place })),
  ];
}

/** Some damage is normal in a log. It leaves the audit undone only where hints were passed over wholesale. */
function skipProblem({ reason, entries, first }: SkippedEntries, anyRead: boolean): Problem {
  const isUndone = reason === 'hinted-over-limit' || (!anyRead && reason !== 'malformed');
  return {
    code: 'entries-skipped',
    severity: isUndone ? 'unchecked' : 'warning',
    message: `skipped ${counted(entries, 'entry', 'entries')} ${SKIP_MESSAGES[reason]}`,
    place: entryPlace(first),
  };
}

function inputEntry(problem: Problem, { warnings }: AuditResult): Entry {
  const { code, severity, message, place } = problem;
  if (severity === 'unchecked') return uncheckedEntry(problem);
  const checklist = warnings.find((warning) => warning.code === code)?.checklist ?? [];
  const notes = checklist.map((text) => ({ label: 'next', text }));
  return { tone: 'warn', label: 'warning', code, message, place: place.line ? place : undefined, notes };
}
