import type { Catalog } from '../catalog/types.js';
import { type Dialect, dialectFor } from '../dialects/index.js';
import { reading } from '../errors.js';
import { applyWhatFits } from '../hints/edits.js';
import { type Hint, isFatal, type Objection } from '../hints/hint.js';
import { manualWarning, positionsIn, reportOf, summaryOf } from '../hints/report.js';
import { applyRules } from '../hints/rules/rule.js';
import { type HintedStatement, readScript } from '../hints/script.js';
import type { Fix, Position } from '../hints/types.js';
import { possibleEngines, whereEnginesAgree } from '../load/engines.js';
import type { DialectName } from '../plan/types.js';
import type { HintReport, LintVerdict, Warning } from '../results.js';
import type { Span } from '../sql/lexer.js';
import type { LintInput, LintResult } from './types.js';

/** One fix can uncover the next fault, but no hint has more faults than this. */
const MOST_FIX_ROUNDS = 10;

/** Says all that the SQL alone can tell about its hints. */
export function lint(input: LintInput): LintResult {
  const { sql, catalog } = input;
  return onLikelyEngines(input, (dialect) =>
    lintScript(readScript(sql, dialect), { sql, dialect, catalog, place: positionsIn(sql, 'sql') }),
  );
}

/** The result for the engine that the hints are written for, unless another that they may be for finds other faults. */
export function onLikelyEngines(input: LintInput, lintAs: (dialect: Dialect) => LintResult): LintResult {
  const engines = possibleEngines([], input.sql, input.dialect);
  const run = (name: DialectName): LintResult => lintAs(dialectFor(name, input.engineVersion));
  const faults = ({ hints }: LintResult): string =>
    hints.map(({ verdict }) => verdict === 'ignored' || verdict === 'invalid').join();
  return reading('sql', () => whereEnginesAgree(engines, run, faults));
}

/** Applies the safe fixes, and changes no other character. */
export function fixSql(input: LintInput): { sql: string; applied: Fix[] } {
  return fixWith(lint, input);
}

export function fixWith(linter: typeof lint, input: LintInput): { sql: string; applied: Fix[] } {
  let { sql, dialect } = input;
  const applied: Fix[] = [];
  for (let round = 0; round < MOST_FIX_ROUNDS; round++) {
    const result = linter({ ...input, sql, dialect });
    // A fix must not change which engine the SQL is taken for.
    dialect = result.dialect;
    const fixed = applyWhatFits(
      sql,
      result.hints.flatMap(({ fix }) => (fix?.safe ? [fix] : [])),
    );
    if (fixed.applied.length === 0) break;
    sql = fixed.sql;
    for (const fix of fixed.applied) applied.push(fix);
  }
  return { sql, applied };
}

/** The SQL that some statements stand in, and where each part of it is in the user's file. */
interface ScriptContext {
  readonly sql: string;
  readonly dialect: Dialect;
  readonly catalog?: Catalog;
  readonly place: (span: Span) => Position;
}

export function lintScript(
  script: readonly HintedStatement[],
  { sql, dialect, catalog, place }: ScriptContext,
): LintResult {
  const reviewed = script.flatMap(({ statement, hints, session }) => [
    ...applyRules(dialect.rules, hints, { sql, statement, session, catalog, language: dialect.language }),
  ]);
  return {
    dialect: dialect.name,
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
