// The rules for what fails a run. The exit code and the CI formats both follow from these problems.

import type { AnalyzeResult } from '../analyze/types.js';
import type { Change, DiffResult } from '../diff/types.js';
import type { HintcheckError } from '../errors.js';
import type { CauseCode } from '../hints/causes.js';
import { instruction } from '../hints/edits.js';
import type { LintResult } from '../lint/types.js';
import { redact } from '../redact/index.js';
import type { AnyHint, LintVerdict, Result, Verdict } from '../results.js';
import type { SourceFiles } from '../source-file.js';
import type { VerifyResult } from '../verify/types.js';
import { changePlace, evidencePlace, hintPlace, placeIn } from './places.js';
import type { GradedItem, Problem, ProblemSeverity } from './types.js';

export const EXIT = { passed: 0, failed: 1, unchecked: 2 } as const;

export interface Grading {
  readonly sources: SourceFiles;
  /** Also fails what is redundant or cannot be verified, and findings. */
  readonly strict?: boolean;
}

const VERDICT_SEVERITIES: Readonly<Record<Verdict | LintVerdict, ProblemSeverity | undefined>> = {
  effective: undefined,
  satisfied: undefined,
  ok: undefined,
  redundant: 'note',
  unverifiable: 'warning',
  ignored: 'error',
  invalid: 'error',
};

/** These causes repeat the engine's own words, which may quote data. */
const QUOTING_CAUSES: ReadonlySet<CauseCode | undefined> = new Set(['statement-rejected', 'engine-error'] as const);

export function exitCodeOf(subjects: readonly GradedItem[]): number {
  const severities = new Set(subjects.flatMap(({ problems }) => problems.map(({ severity }) => severity)));
  if (severities.has('unchecked')) return EXIT.unchecked;
  return severities.has('error') ? EXIT.failed : EXIT.passed;
}

export function verifyProblems(result: VerifyResult, grading: Grading): Problem[] {
  return [...lintProblems(result, grading), ...(result.hints.length === 0 ? hintlessProblems(result, grading) : [])];
}

export function lintProblems(result: LintResult | VerifyResult, grading: Grading): Problem[] {
  return [...result.hints.flatMap((hint) => hintProblem(hint, grading) ?? []), ...resultProblems(result, grading)];
}

export function diffProblems(result: DiffResult, grading: Grading): Problem[] {
  const changes = result.changes.map((change) => changeProblem(change, grading.sources));
  return [...changes, ...resultProblems(result, grading)];
}

export function analyzeProblems(result: AnalyzeResult, grading: Grading): Problem[] {
  const findings = result.findings.map(
    ({ code, message, advice, line }): Problem => ({
      code,
      severity: grading.strict ? 'error' : 'warning',
      message,
      place: placeIn(grading.sources, 'plan', line),
      fix: instruction(advice),
    }),
  );
  return [...findings, ...resultProblems(result, grading)];
}

export function resultProblems({ warnings, incomplete }: Result, { sources, strict }: Grading): Problem[] {
  const problems = warnings.map(
    ({ code, message, input, line }): Problem => ({
      code,
      severity: strict && code === 'hint-not-read' ? 'error' : 'warning',
      message,
      place: placeIn(sources, input, line),
    }),
  );
  if (!incomplete) return problems;
  const message = `the plan is ${incomplete.damaged ? 'damaged' : 'cut short'}: ${incomplete.reason}`;
  const place = placeIn(sources, incomplete.input, incomplete.line);
  return [{ code: 'plan-incomplete', severity: 'unchecked', message, place }, ...problems];
}

export function errorProblem(
  { code, message, line }: Pick<HintcheckError, 'code' | 'message' | 'line'>,
  file: string,
): Problem {
  return { code, severity: 'unchecked', message, place: { file, line } };
}

export function hintProblem(report: AnyHint, { sources, strict }: Grading): Problem | undefined {
  const severity = VERDICT_SEVERITIES[report.verdict];
  if (!severity) return undefined;
  const hint = withoutData(report);
  return {
    code: hint.cause?.code ?? hint.verdict,
    severity: strict ? 'error' : severity,
    message: `${hint.text} is ${hint.verdict}: ${hint.summary}`,
    place: hintPlace(hint, sources) ?? evidencePlace(hint.evidence, sources) ?? placeIn(sources),
    fix: hint.fix,
  };
}

/** Masks what a hint's report quotes from a plan's file: an echoed statement, or the engine's own words. */
export function withoutData(hint: AnyHint): AnyHint {
  const { text, summary, cause, fix, position } = hint;
  const isEchoed = position?.input === 'after';
  if (!isEchoed && !QUOTING_CAUSES.has(cause?.code)) return hint;
  return {
    ...hint,
    summary: redact(summary),
    ...(cause && { cause: { ...cause, message: redact(cause.message) } }),
    ...(isEchoed && { text: redact(text), fix: fix && instruction(redact(fix.text)) }),
  };
}

function changeProblem(change: Change, sources: SourceFiles): Problem {
  return { code: 'plan-changed', severity: 'error', message: change.message, place: changePlace(change, sources) };
}

function hintlessProblems({ compared, changes }: VerifyResult, { sources, strict }: Grading): Problem[] {
  if (changes.length > 0) return [];
  const place = placeIn(sources, 'after');
  if (compared) return [{ code: 'same-plan', severity: 'error', message: 'the plans make the same decisions', place }];
  return [{ code: 'no-hints', severity: strict ? 'error' : 'warning', message: 'there is no hint to verify', place }];
}
