/** A plan as the server printed it, freed of the client's framing. */
export interface PlanText {
  readonly lines: readonly string[];
  /** For each of `lines`, its line in the user's file, from 1. */
  readonly numbers: readonly number[];
  /** The line with the name of the result's column, in which Doris names its planner. */
  readonly heading?: { readonly line: number; readonly text: string };
  /** How long the query ran, where a log says so above the plan. */
  readonly durationMs?: number;
  /** Set where the framing shows that lines are missing, as a row count does. */
  readonly cutShort?: { readonly line: number; readonly reason: string };
}

export function sliceOf(source: PlanText, from: number, to?: number): PlanText {
  return { lines: source.lines.slice(from, to), numbers: source.numbers.slice(from, to) };
}

export function matchesAny(patterns: readonly RegExp[], text: string): boolean {
  return patterns.some((pattern) => pattern.test(text));
}
