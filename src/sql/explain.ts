import type { Token } from './lexer.js';

const EXPLAINS = /^(?:explain|desc|describe)$/;

/**
 * Where the statement stands among its tokens, behind any EXPLAIN with its options: the index of its verb, and that of
 * its first token, which may be a parenthesis. `verbs` are those that the engine explains.
 */
export function behindExplain(tokens: readonly Token[], verbs: readonly string[]): { verbAt: number; bodyAt: number } {
  const isExplained = EXPLAINS.test(tokens[0]?.key ?? '');
  const verbAt = tokens.findIndex(({ key }) => (isExplained ? verbs.includes(key) : key !== '('));
  return { verbAt, bodyAt: tokens.findLastIndex(({ key }, index) => index < verbAt && key !== '(') + 1 };
}
