import type { AuditedHint, AuditedQuery, AuditResult, SkippedEntries, SkipReason } from '../../audit/types.js';
import { sum } from '../../collections.js';
import { dialectFor } from '../../dialects/index.js';
import { errorProblem, hintProblem } from '../../problems/index.js';
import type { GradedItem, Problem } from '../../problems/types.js';
import { count, counted } from '../../words.js';
import type { Entry, Report, Section, Tone } from '../types.js';
import { type Clock, clockFor, entryPlace, flipMessage, hintMessage, querySection, shortSql } from './audit-query.js';
import { uncheckedEntry } from './entries.js';

/** People read this many queries of each kind. The JSON and the CI formats have them all. */
const MOST_SHOWN = 50;

const SKIP_MESSAGES: Readonly<Record<SkipReason, string>> = {
  cut: "cut short, by the file's end, a crash or a limit on length",
  'no-tabs': "whose plan's lines do not start with a tab, as after syslog, a container's prefix or a paste; use the server's own file",
  malformed: "not in the log's format",
  'unreadable-plan': 'with a plan that hintcheck cannot read; auto_explain.log_format must be text, json or yaml',
  'unknown-statement': 'with several statements, of which more than one fits the plan',
  'wrong-encoding': 'with a statement that is not in the encoding; name another with --encoding',
  'no-time': 'without a time to compare with --since or --until; add %m to log_line_prefix',
  'over-limit':
    'of queries without hints, past the limit on distinct queries; narrow the audit with --since and --until',
  'hinted-over-limit':
    'of hinted queries, past the limit on distinct queries; narrow the audit with --since and --until',
};

export function auditReport(result: AuditResult, strict = false): Report {
  const { queries, dialect } = result;
  const clock = clockFor(queries);
  const notable = queries.filter(needsAttention);
  const sound = queries.filter((query) => query.hints.length > 0 && !needsAttention(query));
  const input = inputProblems(result);
  return {
    data: result,
    outline: {
      command: 'audit',
      ...answer(result, input),
      engine: dialect && dialectFor(dialect).label,
      sections: [
        ...notable.slice(0, MOST_SHOWN).map((query) => querySection(query, clock)),
        { entries: beyondShown(notable) },
        {
          title: 'Queries with no failing hint',
          entries: [...sound.slice(0, MOST_SHOWN).map(soundEntry), ...beyondShown(sound)],
        },
        { title: 'Input', entries: [coverageEntry(result), ...input.map((problem) => inputEntry(problem, result))] },
        nextSteps(notable),
      ],
      sources: [],
    },
    subjects: [
      { name: 'input', problems: input },
      ...[...notable, ...sound].map((query) => subjectOf(query, clock, strict)),
    ],
  };
}

function needsAttention({ hints, plans }: AuditedQuery): boolean {
  return plans.length > 1 || hints.some(({ cause }) => cause);
}

function answer({ queries }: AuditResult, input: readonly Problem[]): { tone: Tone; headline: string } {
  const hints = queries.flatMap((query) => query.hints);
  const having = (test: (hint: AuditedHint) => boolean): number => hints.filter(test).length;
  const failing = having(({ failed }) => failed > 0);
  const [open, linted] = [
    having(({ verdict }) => verdict === 'unverifiable'),
    having(({ verdict }) => verdict === 'ok'),
  ];
  const holding = hints.length - failing - open - linted;
  const changed = queries.filter(({ plans }) => plans.length > 1).length;
  const slower = queries.filter(({ extraMs }) => extraMs > 0).length;
  const hasPlans = queries.some(({ plans }) => plans.length > 0);
  const ofAll = (some: number, verb: string): string =>
    `${count(some)} of ${counted(hints.length, 'hint')} ${verb}${some === 1 ? 's' : ''}`;
  const ofHints = [
    hints.length === 0 && 'No hints',
    failing > 0 ? ofAll(failing, 'fail') : holding > 0 && ofAll(holding, 'hold'),
    hints.length > 0 && failing + holding === 0 && 'No hint could be verified',
    open > 0 && `cannot tell for ${count(open)}`,
    linted > 0 && `${count(linted)} only linted`,
  ];
  const ofPlans = hasPlans
    ? `${changed === 0 ? 'no query' : queriesCounted(changed)} changed plan${slower > 0 ? `, ${count(slower)} for the worse` : ''}`
    : 'the log has no plans';
  const headline = queries.length === 0 ? 'No queries were found' : `${ofHints.filter(Boolean).join(', ')}; ${ofPlans}`;
  if (input.some(({ severity }) => severity === 'unchecked'))
    return { tone: 'bad', headline: `Partial answer. ${headline}` };
  if (failing > 0) return { tone: 'bad', headline };
  if (slower > 0) return { tone: 'warn', headline };
  return { tone: open + linted > 0 || !hasPlans ? 'unknown' : 'good', headline };
}

function queriesCounted(value: number): string {
  return value === 1 ? '1 query' : `${count(value)} queries`;
}

function entriesCounted(value: number): string {
  return value === 1 ? '1 entry' : `${count(value)} entries`;
}

function beyondShown({ length }: readonly AuditedQuery[]): Entry[] {
  if (length <= MOST_SHOWN) return [];
  return [
    { tone: 'neutral', label: 'more', message: `${queriesCounted(length - MOST_SHOWN)}; --format json lists all` },
  ];
}

function soundEntry({ id, sql, hints, calls }: AuditedQuery): Entry {
  const held = Math.min(...hints.map((hint) => hint.held));
  const subject = `${id}  ${shortSql(sql)}`;
  return held > 0
    ? {
        tone: 'good',
        label: 'satisfied',
        subject,
        message: `held in ${held < calls ? `the ${count(held)} with a plan of ` : ''}${counted(calls, 'call')}`,
      }
    : { tone: 'unknown', label: 'linted', subject, message: `${counted(calls, 'call')} without a plan` };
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
    message: `${entriesCounted(entries)} in ${counted(files.length, 'file')}, ${lost > 0 ? share : 'none'} skipped: ${counted(calls, 'call')} of ${queriesCounted(queries.length)}, ${count(planned)} with a plan`,
  };
}

function inputProblems({ files, skipped, warnings, queries }: AuditResult): Problem[] {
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
    message: `skipped ${entriesCounted(entries)} ${SKIP_MESSAGES[reason]}`,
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

function nextSteps(notable: readonly AuditedQuery[]): Section {
  const query = notable.find(({ plans }) => plans.length > 0);
  if (!query) return {};
  const { id, saved, plans } = query;
  if (!saved) return { title: "To get a query's SQL and plans as files, add", code: `--query ${id} --save DIR` };
  const [sql, last] = [`--sql ${saved}/query.sql`, `${saved}/plan-${plans.length}.txt`];
  const earlier = plans.at(-1)?.flip?.from;
  const code =
    earlier === undefined
      ? `hintcheck verify ${last} ${sql}`
      : `hintcheck diff ${saved}/plan-${earlier + 1}.txt ${last} ${sql} --tree`;
  return { title: "Each query's SQL and plans are saved. To look closer", code };
}

function subjectOf(query: AuditedQuery, clock: Clock, strict: boolean): GradedItem {
  const { id, sql, hints, plans, first } = query;
  const ofHints = hints.flatMap((hint) => {
    const problem = hintProblem({ ...hint, summary: hintMessage(hint, clock), evidence: [] }, { sources: {}, strict });
    return problem ? { ...problem, place: entryPlace(hint.firstFailure ?? first) } : [];
  });
  const ofPlans = plans.flatMap((plan): Problem[] =>
    plan.flip?.extraMs
      ? [
          {
            code: 'plan-changed',
            severity: 'warning',
            message: flipMessage(query, plan, plan.flip, clock),
            place: entryPlace(plan.first),
          },
        ]
      : [],
  );
  return { name: `${id} ${shortSql(sql)}`, problems: [...ofHints, ...ofPlans] };
}
