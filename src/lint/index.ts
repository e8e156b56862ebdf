import { dialectFor } from '../dialects/index.js';
import { reading } from '../errors.js';
import { applyWhatFits } from '../hints/edits.js';
import { type Hint, isFatal, type Objection } from '../hints/hint.js';
import { positionsIn, reportOf, summaryOf } from '../hints/report.js';
import { applyRules } from '../hints/rules/rule.js';
import { readScript } from '../hints/script.js';
import type { Fix, Position } from '../hints/types.js';
import { possibleEngines, whereEnginesAgree } from '../load/engines.js';
import type { DialectName } from '../plan/types.js';
import type { HintReport, LintVerdict, Warning } from '../results.js';
import { manualWarning } from '../verify/warnings.js';
import type { LintInput, LintResult } from './types.js';

/** One fix can uncover the next fault, but no hint has more faults than this. */
const MOST_FIX_ROUNDS = 10;

/** Says all that the SQL alone can tell about its hints. */
export function lint(input: LintInput): LintResult {
  const engines = possibleEngines([], input.sql, input.dialect);
  const faults = ({ hints }: LintResult): string =>
    hints.map(({ verdict }) => verdict === 'ignored' || verdict === 'invalid').join();
  return reading('sql', () => whereEnginesAgree(engines, (name) => lintAs(name, input), faults));
}

/** Applies the safe fixes, and changes no other character. */
export function fixSql(input: LintInput): { sql: string; applied: Fix[] } {
  const { dialect } = lint(input);
  let { sql } = input;
  const applied: Fix[] = [];
  for (let round = 0; round < MOST_FIX_ROUNDS; round++) {
    const fixed = applyWhatFits(
      sql,
      lint({ ...input, sql, dialect }).hints.flatMap(({ fix }) => (fix?.safe ? [fix] : [])),
    );
    if (fixed.applied.length === 0) break;
    sql = fixed.sql;
    for (const fix of fixed.applied) applied.push(fix);
  }
  return { sql, applied };
}

function lintAs(name: DialectName, { sql, engineVersion }: LintInput): LintResult {
  const dialect = dialectFor(name, engineVersion);
  const place = positionsIn(sql, 'sql');
  const reviewed = readScript(sql, dialect).flatMap(({ statement, hints, session }) => [
    ...applyRules(dialect.rules, hints, { sql, statement, session, language: dialect.language }),
  ]);
  return {
    dialect: name,
    hints: reviewed.map(([hint, objections]) => lintReport(hint, objections, place(hint))),
    warnings: reviewed.flatMap(([hint, objections]) =>
      warningsAbout(hint, objections, dialect.label).map((warning) => ({
        ...warning,
        input: 'sql',
        line: place(hint).line,
      })),
    ),
  };
}

function lintReport({ text }: Hint, objections: readonly Objection[], position: Position): HintReport<LintVerdict> {
  const fatal = objections.find(isFatal);
  const objection = fatal ?? objections.find(({ force }) => force === 'possible');
  if (!objection) return { text, verdict: 'ok', summary: 'no fault shows in the SQL', evidence: [], position };
  const { cause, fix } = objection;
  return reportOf({
    text,
    verdict: fatal?.verdict ?? 'unverifiable',
    summary: summaryOf(cause),
    cause,
    fix,
    evidence: [],
    position,
  });
}

function warningsAbout({ text }: Hint, objections: readonly Objection[], engine: string): Warning[] {
  const risks = objections.some(isFatal) ? [] : objections.filter(({ force }) => force === 'risk');
  return [
    ...risks.map(
      ({ cause, fix }): Warning => ({
        code: 'hint-at-risk',
        message: `${text}: ${cause.message}${fix ? `; ${fix.text}` : ''}`,
      }),
    ),
    ...objections.flatMap(({ manual }) => manualWarning(engine, text, manual)),
  ];
}
