import type { Catalog } from '../catalog/types.js';
import type { DialectName } from '../plan/types.js';
import type { HintReport, LintVerdict, Result } from '../results.js';

export interface LintInput {
  /** Any number of statements. */
  readonly sql: string;
  readonly dialect?: DialectName;
  /** What is known of the database's views, partitions, indexes and functions. */
  readonly catalog?: Catalog;
  readonly engineVersion?: string | number;
}

export interface LintResult extends Result {
  /** One entry for each hint as written, in order, each with its `position`. */
  readonly hints: readonly HintReport<LintVerdict>[];
}
