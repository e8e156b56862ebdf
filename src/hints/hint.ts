import type { Span } from '../sql/lexer.js';
import type { Block, Bracket, Comment } from '../sql/types.js';
import type { CauseCode } from './causes.js';
import type { Demand } from './demands.js';
import type { Cause, Fix } from './types.js';

/** One hint as written. Its span is in the SQL where it has a `comment` or a `bracket`, else in its own text. */
export interface Hint extends Span {
  readonly text: string;
  readonly keyword: string;
  readonly demand?: Demand;
  /** What the engine's parser holds against it. */
  readonly flaw?: Objection;
  /** The words that name relations. */
  readonly names: readonly Word[];
  readonly comment?: HintComment;
  readonly bracket?: Bracket;
  readonly block?: Block;
}

export interface Word extends Span {
  /** Unquoted. */
  readonly text: string;
}

export interface HintComment extends Comment {
  /** How it opens, as written: `/*+`, `/*+HINT`, `/* +`, `--+`. */
  readonly marker: string;
  readonly body: Span;
}

/**
 * - `certain`: the hint fails, whatever the plan shows.
 * - `likely`: it fails, unless the plan changed as it asks.
 * - `possible`: it may never have been read, so a plan that had its wish anyway proves nothing.
 * - `risk`: it is read; if it fails, this may be why.
 */
export type Force = 'certain' | 'likely' | 'possible' | 'risk';

/** Something that the SQL alone holds against a hint. */
export interface Objection {
  readonly force: Force;
  readonly verdict: 'ignored' | 'invalid';
  readonly cause: Cause;
  readonly fix?: Fix;
  /** For a risk: the failures that it would explain. */
  readonly explains?: readonly CauseCode[];
  /** What the vendor's manual claims instead. */
  readonly manual?: string;
}

type Extras = Partial<Omit<Objection, 'cause' | 'verdict'>> & Pick<Cause, 'next'>;

export function ignored(code: CauseCode, message: string, { next, ...extras }: Extras = {}): Objection {
  const force = extras.force ?? 'certain';
  const cause = { code, message, ...(force !== 'certain' && { likely: true }), ...(next && { next }) };
  return { ...extras, force, verdict: 'ignored', cause };
}

export function invalid(code: CauseCode, message: string, extras: Extras = {}): Objection {
  return { ...ignored(code, message, extras), verdict: 'invalid' };
}

export function isFatal({ force }: Objection): boolean {
  return force === 'certain' || force === 'likely';
}

/** How an engine's hints are written. */
export interface HintLanguage {
  /** Opens a hint comment. */
  readonly marker: '/*+' | '/*+HINT';
  /** The engine passes over a hint comment that is not meant for it, such as a proxy's. */
  readonly skipsForeignText: boolean;
  /** Matches each comment inside a hint comment, where there can be any. */
  readonly innerComment?: RegExp;
  /** The hints in `body`, a comment's text between its markers. */
  read(text: string, body: Span): Hint[];
  /** Absent where brackets are never hints. */
  readBracket?(text: string, bracket: BracketText): Hint;
  /** Undefined where the language cannot ask for it. */
  print(demand: Demand): string | undefined;
  /** Turns an entry of the engine's log back into a hint, where the two differ. */
  fromLog?(entry: string): string;
  /** A relation's name as a hint must spell it. */
  quote(name: string): string;
}

/** A bracket, with its place in a statement where that is known. */
export type BracketText = Pick<Bracket, 'start' | 'end' | 'tokens' | 'place' | 'join' | 'relation'>;
