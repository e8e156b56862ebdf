import type { DialectName } from '../plan/types.js';
import type { HintReport, LintVerdict, Result } from '../results.js';

export interface LintInput {
  /** Any number of statements. */
  readonly sql: string;
  readonly dialect?: DialectName;
  /** DDL that says what the statement's names are: one text, or several in the order in which they apply. */
  readonly schema?: string | readonly string[];
  readonly engineVersion?: string | number;
}

export interface LintResult extends Result {
  /** One entry for each hint as written, in order, each with its `position`. */
  readonly hints: readonly HintReport<LintVerdict>[];
}

export interface FixInput extends LintInput {
  /** Also applies the fixes that may not be what was meant. */
  readonly unsafe?: boolean;
}
