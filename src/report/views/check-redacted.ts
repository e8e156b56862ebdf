import { memoize, present } from '../../collections.js';
import type { CheckedQuery, CheckResult } from '../../gate/types.js';
import { type Redactor, redact, redactorOf } from '../../redact/index.js';
import type { SourceFile } from '../../source-file.js';

/** Masks the literals in hints, messages and texts. Names of files and queries stay. */
export function redactedCheck(result: CheckResult): CheckResult {
  // The statements of a file that have no plans share its text, which is masked once for all.
  const ofFile = memoize((sql: SourceFile | undefined) => redactorOf(present({ sql })));
  const queries = result.queries.map((query) => {
    const [sql, after, before] = query.sources ?? [];
    return redactedQuery(query, after ? redactorOf(present({ sql, after, before })) : ofFile(sql));
  });
  return { ...result, queries };
}

function redactedQuery(query: CheckedQuery, redactor: Redactor): CheckedQuery {
  const words = redactor.redact(query.issues.map(({ message, fix, hint }) => ({ message, fix, hint })));
  const causes = redactor.redact(query.hints.map(({ cause, fix }) => ({ cause, fix })));
  return {
    ...query,
    hints: query.hints.map((hint, index) => ({ ...hint, ...causes[index], text: redact(hint.text) })),
    issues: query.issues.map((issue, index) => ({ ...issue, ...words[index] })),
    sources: Object.values(redactor.sources),
  };
}
