import { catalogFor } from '../catalog/read.js';
import { dialectFor } from '../dialects/index.js';
import { ignored, invalid, isFatal } from '../hints/hint.js';
import { type ExplainPair, planOf } from '../load/captures.js';
import type { LoadOptions } from '../load/index.js';
import { explainedStatement } from '../load/statement.js';
import type { DialectName } from '../plan/types.js';
import { hintReport } from './hint-report.js';
import { readHints } from './read-hints.js';
import type { VerifyInput, VerifyResult } from './types.js';

const NO_PLAN = /failed to produce a plan|No plan has been computed/i;

/** The hinted statement gave an error instead of a plan, so every hint in it has failed. */
export function verifyError(
  input: LoadOptions & Pick<VerifyInput, 'hints' | 'advice'>,
  { after, before }: ExplainPair,
  name: DialectName,
): VerifyResult {
  const dialect = dialectFor(name, input.engineVersion, before?.plan);
  const explained = explainedStatement(input, after, dialect);
  const hintsRead = readHints({
    dialect,
    explained,
    catalog: catalogFor(input.schema, dialect.sql, explained),
    loose: input.hints ?? [],
    advice: input.advice,
    log: after.capture.log,
  });
  // With no hint to blame, the error is all there is to report.
  if (hintsRead.length === 0) planOf(after);
  const message = after.capture.error?.message ?? '';
  const rejection = NO_PLAN.test(message)
    ? ignored('no-plan-possible', `the hints leave the optimizer no plan, and the statement fails: ${message}`)
    : invalid('statement-rejected', `the engine refused the statement: ${message}`);
  const hints = hintsRead.map((read) => hintReport(read, read.objections.find(isFatal) ?? rejection));
  return { dialect: name, hints, compared: false, changes: [], inferred: [], warnings: [] };
}
