import type { CheckedQuery, CheckResult } from '../../gate/types.js';
import { redact, redactAll } from '../redact/index.js';

/** Masks the literals in hints, messages and texts. Names of files and queries stay. */
export function redactedCheck(result: CheckResult): CheckResult {
  return { ...result, queries: result.queries.map(redactedQuery) };
}

function redactedQuery(query: CheckedQuery): CheckedQuery {
  const [sql, after, before] = query.sources ?? [];
  const texts = Object.fromEntries(Object.entries({ sql, after, before }).filter(([, source]) => source));
  const words = query.issues.map(({ message, fix, hint }) => ({ message, fix, hint }));
  const { result, sources } = redactAll(words, texts);
  return {
    ...query,
    hints: query.hints.map((hint) => ({ ...hint, text: redact(hint.text) })),
    issues: query.issues.map((issue, index) => ({ ...issue, ...result[index] })),
    sources: Object.values(sources),
  };
}
