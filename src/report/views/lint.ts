import { sole, unique } from '../../collections.js';
import { dialectFor } from '../../dialects/index.js';
import type { ErrorCode } from '../../errors.js';
import type { LintResult } from '../../lint/types.js';
import { errorProblem, lintProblems } from '../../problems/index.js';
import type { GradedItem, Place } from '../../problems/types.js';
import type { HintReport, LintVerdict } from '../../results.js';
import type { SourceFile } from '../../source-file.js';
import { count, counted } from '../../words.js';
import { linesOf } from '../text.js';
import type { Entry, Excerpt, Report, Tone } from '../types.js';
import { hintEntry, uncheckedEntry, warningEntries } from './entries.js';

export interface LintedFile {
  /** As it stands after any fixes. */
  readonly source: SourceFile;
  /** Absent where the file could not be linted. */
  readonly result?: LintResult;
  /** Why the file could not be linted or fixed. */
  readonly error?: { readonly code: ErrorCode; readonly message: string; readonly line?: number };
  /** What `--fix` wrote. */
  readonly fixed?: readonly string[];
}

/** How much of a long line is shown on each side of a hint. */
const EXCERPT_MARGIN = 30;

/** `passedOver` counts the files of a folder that show no sign of a hint. */
export function lintReport(files: readonly LintedFile[], strict = false, passedOver = 0): Report {
  const sharedDialect = sole(unique(files.flatMap(({ result }) => result?.dialect ?? [])));
  const sections = files.map((file) => ({ source: file.source, entries: entriesOf(file) }));
  const shown = sections.filter(({ entries }) => entries.length > 0);
  return {
    data: { dialect: sharedDialect, ...mergedResults(files) },
    outline: {
      command: 'lint',
      ...answer(files, passedOver),
      engine: sharedDialect && dialectFor(sharedDialect).label,
      sections: shown.map(({ entries }) => ({ entries })),
      sources: shown.map(({ source }) => source).filter(({ text }) => text !== ''),
    },
    subjects: files.map((file) => subjectOf(file, strict)),
  };
}

/** The library's result, whatever the number of files: each hint and warning names its own. */
function mergedResults(files: readonly LintedFile[]): object {
  const tagged = (key: 'hints' | 'warnings'): object[] =>
    files.flatMap(({ source, result }) => result?.[key].map((item) => ({ file: source.name, ...item })) ?? []);
  return {
    hints: tagged('hints'),
    warnings: tagged('warnings'),
    files: files.map(({ source, result, error, fixed }) => ({
      file: source.name,
      dialect: result?.dialect,
      error,
      fixed,
    })),
  };
}

function subjectOf({ source, result, error }: LintedFile, strict: boolean): GradedItem {
  const found = result ? lintProblems(result, { sources: { sql: source }, strict }) : [];
  return { name: source.name, problems: error ? [errorProblem(error, source.name), ...found] : found };
}

function entriesOf({ source, result, error, fixed = [] }: LintedFile): Entry[] {
  const faults = result?.hints.filter(({ verdict }) => verdict !== 'ok') ?? [];
  const lines = faults.length > 0 ? linesOf(source.text) : [];
  return [
    ...(error ? [uncheckedEntry(errorProblem(error, source.name))] : []),
    ...fixed.map((message): Entry => ({ tone: 'good', label: 'fixed', message, place: { file: source.name } })),
    ...faults.map((hint) => faultEntry(hint, source, lines)),
    ...(result ? warningEntries(result, { sql: source }) : []).map((entry) => ({
      ...entry,
      place: entry.place ?? { file: source.name },
    })),
  ];
}

function faultEntry(hint: HintReport<LintVerdict>, source: SourceFile, lines: readonly string[]): Entry {
  const entry = hintEntry(hint, { sql: source });
  return { ...entry, excerpt: entry.place && excerptAt(entry.place, lines) };
}

function excerptAt({ line = 1, column = 1, endLine, endColumn = column }: Place, lines: readonly string[]): Excerpt {
  const text = lines[line - 1] ?? '';
  const start = column - 1;
  const end = endLine === line ? endColumn - 1 : text.length;
  const from = Math.max(0, start - EXCERPT_MARGIN);
  const to = end + EXCERPT_MARGIN;
  return {
    lead: `${from > 0 ? '…' : ''}${text.slice(from, start)}`.trimStart(),
    focus: text.slice(start, end),
    rest: `${text.slice(end, to)}${to < text.length ? '…' : ''}`,
  };
}

function answer(files: readonly LintedFile[], passedOver: number): { tone: Tone; headline: string } {
  const hints = files.flatMap(({ result }) => result?.hints ?? []);
  const open = hints.filter(({ verdict }) => verdict === 'unverifiable').length;
  const faults = hints.filter(({ verdict }) => verdict !== 'ok').length - open;
  const linted = files.filter(({ result }) => result).length;
  if (linted === 0 && files.length > 0) return { tone: 'bad', headline: 'Nothing could be linted' };

  const warnings = files.flatMap(({ result }) => result?.warnings ?? []);
  const unread = warnings.filter(({ code }) => code === 'hint-not-read').length;
  const none = unread > 0 ? 'No readable hints' : 'No hints';
  const fixes = files.flatMap(({ fixed = [] }) => fixed).length;
  const fixable = hints.filter(({ fix }) => fix?.safe).length;
  const unsafe = hints.filter(({ fix }) => fix && !fix.safe && fix.edits.length > 0).length;
  const found = faults === 0 ? 'No faults' : counted(faults, 'fault');
  const clauses = [
    `${hints.length === 0 ? none : `${found} among ${counted(hints.length, 'hint')}`} in ${counted(linted + passedOver, 'file')}`,
    open > 0 && `cannot tell for ${count(open)}`,
    unread > 0 && `${count(unread)} could not be read`,
    warnings.length > unread && counted(warnings.length - unread, 'warning'),
    fixes > 0 && `${count(fixes)} fixed`,
    fixable > 0 && `${count(fixable)} fixable with --fix`,
    unsafe > 0 && `${count(unsafe)} ${fixable > 0 ? 'more' : 'fixable'} with --unsafe-fixes`,
    linted < files.length && `${counted(files.length - linted, 'file')} could not be linted`,
  ];
  const headline = clauses.filter(Boolean).join(', ');
  if (faults > 0 || files.some(({ error }) => error)) return { tone: 'bad', headline };
  return { tone: open + unread > 0 ? 'unknown' : 'good', headline };
}
