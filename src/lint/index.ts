import { catalogFor } from '../catalog/read.js';
import { firstOfEach, groupBy } from '../collections.js';
import { type Dialect, dialectFor } from '../dialects/index.js';
import { reading } from '../errors.js';
import { applyWhatFits } from '../hints/edits.js';
import { type Hint, isFatal, type Objection } from '../hints/hint.js';
import { manualWarning, positionsIn, reportOf, summaryOf } from '../hints/report.js';
import { applyRules } from '../hints/rules/rule.js';
import { reread } from '../hints/script.js';
import type { Fix, Position } from '../hints/types.js';
import { possibleEngines, whereEnginesAgree } from '../load/engines.js';
import type { DialectName } from '../plan/types.js';
import type { HintReport, LintVerdict, Warning } from '../results.js';
import type { Span } from '../sql/lexer.js';
import { readScriptFile } from '../statements/script.js';
import type { SqlReader, SqlVariant } from '../statements/types.js';
import type { LintInput, LintResult } from './types.js';

/** One fix can uncover the next fault, but no hint has more faults than this. */
const MOST_FIX_ROUNDS = 10;

const GRAVITY: Readonly<Record<LintVerdict, number>> = { ok: 0, unverifiable: 1, ignored: 2, invalid: 3 };

/** Says all that the SQL alone can tell about its hints. */
export function lint(input: LintInput): LintResult {
  return lintFile(readScriptFile, input);
}

/**
 * `lint` for any kind of file, whose text is `input.sql`. The result is for the engine that the hints are written for,
 * unless another that they may be for finds other faults.
 */
export function lintFile(read: SqlReader, input: LintInput): LintResult {
  const { sql, schema, engineVersion } = input;
  return reading('sql', () => {
    const [file, place] = [read(sql), positionsIn(sql, 'sql')];
    const run = (name: DialectName): LintResult => {
      const dialect = dialectFor(name, engineVersion);
      return lintVariants(
        file.statements(dialect).flatMap(({ variants }) => variants),
        { dialect, schema, place },
      );
    };
    const faults = ({ hints }: LintResult): string =>
      hints.map(({ verdict }) => verdict === 'ignored' || verdict === 'invalid').join();
    return whereEnginesAgree(possibleEngines([], sql, input.dialect), run, faults);
  });
}

/** Applies the safe fixes, and changes no other character. */
export function fixSql(input: LintInput): { sql: string; applied: Fix[] } {
  return fixFile(readScriptFile, input);
}

export function fixFile(read: SqlReader, input: LintInput): { sql: string; applied: Fix[] } {
  let { sql, dialect } = input;
  const applied: Fix[] = [];
  for (let round = 0; round < MOST_FIX_ROUNDS; round++) {
    const result = lintFile(read, { ...input, sql, dialect });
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

interface LintContext {
  readonly dialect: Dialect;
  readonly schema?: LintInput['schema'];
  /** Where a span of the user's file is. */
  readonly place: (span: Span) => Position;
}

/** A hint that several variants share is listed once, at its worst. */
export function lintVariants(variants: readonly SqlVariant[], { dialect, schema, place }: LintContext): LintResult {
  const reviewed = variants.flatMap(({ sql, hinted, spanInFile, fixInFile }) => {
    const { statement, hints, session } = reread(hinted, sql, dialect);
    const catalog = hints.length > 0 ? catalogFor(schema, dialect.sql, hinted) : undefined;
    const raised = applyRules(dialect.rules, hints, { sql, statement, session, catalog, language: dialect.language });
    return Array.from(raised, ([hint, objections]) => {
      const position = place(spanInFile(hint));
      const warnings = warningsAbout(hint, objections, dialect.label);
      return {
        report: lintReport(hint, objections, position, fixInFile),
        warnings: warnings.map((warning): Warning => ({ ...warning, input: 'sql', line: position.line })),
      };
    });
  });
  const reports = reviewed.map(({ report }) => report);
  const alike = groupBy(reports, ({ position, text }) => `${position?.line}:${position?.column} ${text}`);
  return {
    dialect: dialect.name,
    hints: Array.from(alike.values(), (same) =>
      same.reduce((worst, report) => (GRAVITY[report.verdict] > GRAVITY[worst.verdict] ? report : worst)),
    ),
    warnings: firstOfEach(
      reviewed.flatMap(({ warnings }) => warnings),
      ({ line, message }) => `${line}:${message}`,
    ),
  };
}

function lintReport(
  { text }: Hint,
  objections: readonly Objection[],
  position: Position,
  inFile: (fix: Fix) => Fix,
): HintReport<LintVerdict> {
  const fatal = objections.find(isFatal);
  const objection = fatal ?? objections.find(({ force }) => force === 'possible');
  if (!objection) return { text, verdict: 'ok', summary: 'no fault shows in the SQL', evidence: [], position };
  const { cause, fix } = objection;
  return reportOf({
    text,
    verdict: fatal?.verdict ?? 'unverifiable',
    summary: summaryOf(cause),
    cause,
    fix: fix && inFile(fix),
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
