import type { CheckOptions, CheckResult } from './types.js';

/** Checks a repository's queries, as `hintcheck check` does. The gate is loaded by the first call. */
export async function check(options?: CheckOptions): Promise<CheckResult> {
  return (await import('./index.js')).check(options);
}
