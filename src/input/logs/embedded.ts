import type { LogEntry } from '../types.js';

/** A log that the server prints as rows of the plan, from index `from` to before `to`. */
export interface EmbeddedLog {
  readonly from: number;
  readonly to: number;
  readonly entries: readonly LogEntry[];
}
