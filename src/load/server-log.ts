import { HintcheckError } from '../errors.js';
import type { Capture } from '../input/types.js';
import { POSTGRES_SYNTAX, tokenize } from '../sql/lexer.js';

const AUTO_EXPLAIN = /\bduration: [\d.]+ ms {2}plan:/;

/** Two entries of one statement are a before and an after. A function's query and its caller are not. */
export function refuseLogOfQueries(text: string, plans: readonly Capture[], most: number): void {
  if (plans.length < 2 || !AUTO_EXPLAIN.test(text)) return;
  if (plans.length <= most && new Set(plans.map(wordsOfStatement)).size === 1) return;
  const message = `is a server log with ${plans.length} plans; "hintcheck audit" reads it`;
  throw new HintcheckError('several-plans', message);
}

function wordsOfStatement({ echo }: Capture): string {
  const tokens = tokenize(echo?.sql ?? '', POSTGRES_SYNTAX);
  return tokens.flatMap(({ type, key }) => (type === 'word' ? key : [])).join();
}
