import { reportOf } from '../hints/report.js';
import type { Cause } from '../hints/types.js';
import type { HintReport } from '../results.js';
import { verify } from '../verify/index.js';
import type { VerifyResult } from '../verify/types.js';
import { listed } from '../words.js';
import type { LiveCapture } from './types.js';

/** `verify`, with what only a live server can add: which hint an error comes from. */
export function verifyCapture(capture: LiveCapture, { trees }: { readonly trees?: boolean } = {}): VerifyResult {
  const { before, after, sql, advice, dialect, engineVersion, culprits } = capture;
  const input = { before, after, sql, advice, dialect, engineVersion };
  const result = verify({ ...input, trees });
  const warnings = [...capture.warnings, ...result.warnings];
  if (!capture.rejected || (culprits.length === 0 && advice === undefined)) return { ...result, warnings };

  // Where no hint causes the error, the advice does: its reports are those without a place in the SQL.
  const blamed = new Map(
    culprits.length > 0
      ? culprits.map(({ index, after }) => [index, verify({ ...input, after }).hints[index]])
      : [...result.hints.entries()].filter(([, { position }]) => !position),
  );
  const names = listed([...blamed.values()].flatMap((hint) => hint?.text ?? []));
  const cause: Cause = { code: 'statement-rejected', message: `the statement fails because of ${names}` };
  return { ...result, warnings, hints: result.hints.map((hint, index) => blamed.get(index) ?? bystander(hint, cause)) };
}

/** A hint with a fault of its own keeps that as its cause. */
function bystander(hint: HintReport, cause: Cause): HintReport {
  if (hint.cause?.code !== 'statement-rejected' && hint.cause?.code !== 'no-plan-possible') return hint;
  return reportOf({ ...hint, verdict: 'ignored', cause, summary: cause.message });
}
