import { matchesAny } from './plan-text.js';

/** Just enough about a form of EXPLAIN to find where a plan starts and ends when no client has marked that. */
export interface Boundaries {
  /** Whether a line can be a plan's first. `next` is the line after it; both are trimmed. */
  opens(text: string, next: string): boolean;
  /** Whether a line goes on with a plan of this form, however it is indented. */
  continues(text: string, next: string): boolean;
  /** Whether a line goes on with it for sure, even one that looks like something a client prints. */
  owns?(text: string, next: () => string): boolean;
}

/** The sections that Doris and StarRocks print below the operators. */
export const CLOSING_SECTION: readonly RegExp[] = [
  /^(?:Hint log|Used|Un[Uu]sed|SyntaxError):/,
  /^(?:Tuples:|TupleDescriptor\{|MaterializedView|Statistics$|plann?ed with unknown)/,
  /^=+ (?!PARSED)[A-Z ]{1,40}(?:\(.{1,40}\) )?=+$/,
];

export function boundedBy(opening: readonly RegExp[], going: readonly RegExp[]): Boundaries {
  return { opens: (text) => matchesAny(opening, text), continues: (text) => matchesAny(going, text) };
}
