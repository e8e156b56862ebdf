import { firstOfEach, groupBy } from '../../collections.js';
import type { Dialect } from '../../dialects/index.js';
import { HintcheckError } from '../../errors.js';
import { positionsIn } from '../../hints/report.js';
import { readScript } from '../../hints/script.js';
import type { Position } from '../../hints/types.js';
import { lintScript, onLikelyEngines } from '../../lint/index.js';
import type { LintInput, LintResult } from '../../lint/types.js';
import type { LintVerdict } from '../../results.js';
import { type Span, tokenize } from '../../sql/lexer.js';
import type { Comment } from '../../sql/types.js';
import { type MappedStatement, readMapper } from './mapper.js';

const GRAVITY: Readonly<Record<LintVerdict, number>> = { ok: 0, unverifiable: 1, ignored: 2, invalid: 3 };

/** `lint` for a mapper's XML. Positions and edits are in the XML. */
export function lintMapper(input: LintInput): LintResult {
  const statements = readMapper(input.sql);
  if (!statements) throw new HintcheckError('unreadable-file', 'is no MyBatis mapper: its root is not <mapper>');
  const place = positionsIn(input.sql, 'sql');
  return onLikelyEngines(input, (dialect) =>
    merged(
      statements.map((statement) => lintMapped(statement, dialect, place)),
      dialect,
    ),
  );
}

export function lintMapped(
  { readings }: MappedStatement,
  dialect: Dialect,
  place: (span: Span) => Position,
): LintResult {
  const results = readings.map(({ sql, spanInXml, fixInXml }): LintResult => {
    const result = lintScript(readScript(sql, dialect), { sql, dialect, place: (span) => place(spanInXml(span)) });
    return { ...result, hints: result.hints.map((hint) => (hint.fix ? { ...hint, fix: fixInXml(hint.fix) } : hint)) };
  });
  return merged(results, dialect);
}

/** Those of its XML and of its SQL, with their spans in the XML. */
export function commentsOf({ readings, comments }: MappedStatement, dialect: Dialect): Comment[] {
  const inSql = readings.flatMap(({ sql, spanInXml }) =>
    tokenize(sql, dialect.sql).flatMap((token) =>
      token.type === 'comment' ? { text: token.text, ...spanInXml(token) } : [],
    ),
  );
  return firstOfEach([...comments, ...inSql], ({ start }) => start);
}

/** A hint that several readings or statements share is listed once, at its worst. */
function merged(results: readonly LintResult[], { name }: Dialect): LintResult {
  const hints = results.flatMap((result) => result.hints);
  const alike = groupBy(hints, ({ position }) => `${position?.line}:${position?.column}`);
  return {
    dialect: name,
    hints: Array.from(alike.values(), (reports) =>
      reports.reduce((worst, report) => (GRAVITY[report.verdict] > GRAVITY[worst.verdict] ? report : worst)),
    ),
    warnings: firstOfEach(
      results.flatMap((result) => result.warnings),
      ({ line, message }) => `${line}:${message}`,
    ),
  };
}
