import { enforceLimit } from '../limits.js';
import type { Conditions } from '../plan/facts.js';

/** Lazy, so that a long literal builds no backtracking stack; an unclosed one runs to the end. */
const LITERAL = /'.*?(?:(?<!\\)'|$)/;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'gs');
}

/** Each keeps what its one group holds, if it has one, and drops the rest. */
const DECORATIONS = anyOf(
  new RegExp(`(?<literal>${LITERAL.source})`),
  /`(?<quoted>[^`]*)`/,
  /\[\d+: (?<typed>[^,[\]]+), [^[\]]*, (?:true|false)\]/, // [4: c, INT, true]
  /(?<![\w$.:])\d+:(?: |(?=[^\d']))/, // 4: c and 4:c
  /\[#\d+\]|#\d+/, // c[#7] and c#7
  /(?<=\w)(?<!\bAND|\bOR)\[(?=\()/, // abs[(c); args: INT; ...] at its start
  /; args: [^;]*; result: [^;]*; args nullable: \w+; result nullable: \w+\]/, // and at its end
);

const BRACKETS = anyOf(LITERAL, /\b(?:AND|OR)\[/, /[()[\]]/, /, ?/);
const CONNECTIVES = anyOf(LITERAL, /[()[\]]/, /, ?/, / (?:AND|and) /, /\b(?:OR|or|CASE|BETWEEN) /);

/** The conditions in a printed list or conjunction, each as plain SQL without enclosing brackets. */
export function conjunctsOf(printed: string): string[] {
  const bare = printed.replace(
    DECORATIONS,
    (_all: string, literal?: string, quoted?: string, typed?: string) => literal ?? quoted ?? typed ?? '',
  );
  return splitConjuncts(withInfixConnectives(bare.trim())).map(decoded);
}

const PLACEHOLDER = '<place-holder>';
const ON_DICTIONARY = /^Dict(?:Expr|Decode)\((?<column>[^,]{1,256}), ?\[(?<condition>.*)\]\)$/;

/** StarRocks wraps a condition on a dictionary-coded column: `DictExpr(c,[<place-holder> = 'x'])`. */
function decoded(conjunct: string): string {
  const { column, condition } = ON_DICTIONARY.exec(conjunct)?.groups ?? {};
  return column && condition?.includes(PLACEHOLDER) ? condition.replaceAll(PLACEHOLDER, () => column) : conjunct;
}

/** Doris 3 prints `a OR b` as `OR[a,b]`. */
function withInfixConnectives(text: string): string {
  if (!text.includes('AND[') && !text.includes('OR[')) return text;
  const open: (string | undefined)[] = [];
  return text.replace(BRACKETS, (token) => {
    if (token.startsWith("'")) return token;
    if (token.startsWith(',')) return open.at(-1) ?? token;
    if (token === ')' || token === ']') return open.pop() ? ')' : token;
    const connective = token.length > 1 ? ` ${token.slice(0, -1)} ` : undefined;
    enforceLimit('nesting', open.push(connective));
    return connective ? '(' : token;
  });
}

/** A place in the text, and how many conjuncts had been found by then. */
interface Mark {
  readonly at: number;
  readonly found: number;
}

interface OpenBracket {
  readonly openedAt: number;
  /** The start of the list item being read, and of the conjunct within it. */
  item: Mark;
  conjunct: Mark;
  /** The item has an OR, a CASE or a BETWEEN, so its ANDs do not split it. */
  indivisible: boolean;
}

/**
 * One pass. What a bracket holds is split as if it stood alone, and taken back when the bracket turns out to be only
 * part of a condition.
 */
function splitConjuncts(text: string): string[] {
  const found: string[] = [];
  const outer: OpenBracket[] = [];
  const levelFrom = (at: number, openedAt: number): OpenBracket => {
    const mark = { at, found: found.length };
    return { openedAt, item: mark, conjunct: mark, indivisible: false };
  };
  let level = levelFrom(0, -1);
  let closed = { from: -1, to: -1 };

  function finish(end: number): void {
    if (closed.from === level.conjunct.at && closed.to === end) return;
    found.length = level.conjunct.found;
    const conjunct = text.slice(level.conjunct.at, end).trim();
    if (conjunct) found.push(conjunct);
  }

  for (const { 0: token, index } of text.matchAll(CONNECTIVES)) {
    const next = index + token.length;
    // Doris sets conditions side by side: (a = b)(c = d).
    if (token.startsWith(',') || (token === '(' && closed.to === index)) {
      finish(index);
      level = levelFrom(token === '(' ? index : next, level.openedAt);
    }
    if (token === '(' || token === '[') {
      enforceLimit('nesting', outer.push(level));
      level = levelFrom(next, index);
    } else if ((token === ')' || token === ']') && outer.length > 0) {
      finish(index);
      closed = { from: level.openedAt, to: next };
      level = outer.pop() as OpenBracket;
    } else if (token.startsWith(' ') && !level.indivisible) {
      finish(index);
      level.conjunct = { at: next, found: found.length };
    } else if (/^\w/.test(token)) {
      level.conjunct = level.item;
      level.indivisible = true;
    }
  }
  level = outer[0] ?? level;
  finish(text.length);
  return found;
}

/** The expression that starts at `from` and ends at a comma or at a bracket that it did not open. */
export function expressionAt(text: string, from: number): string {
  const rest = text.slice(from);
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(BRACKETS)) {
    if (token.startsWith("'")) continue;
    const closes = token === ')' || token === ']';
    if (depth === 0 && (closes || token.startsWith(','))) return rest.slice(0, index);
    if (closes) depth--;
    else if (!token.startsWith(',')) enforceLimit('nesting', ++depth);
  }
  return rest;
}

const EQUALS = / (?:=|<=>) /;
const CONSTANT = /^(?:['\d-]|(?:true|false|null)$)/i;
const COMPOUND = /\b(?:OR|NOT)\b/i;

/** For forms that print a join's keys and its residual as one condition. */
export function mixedConditions(conjuncts: readonly string[]): Conditions {
  const keys: string[] = [];
  const filters: string[] = [];
  for (const conjunct of conjuncts) {
    const sides = conjunct.split(EQUALS, 3);
    const isKey = sides.length === 2 && !sides.some((side) => CONSTANT.test(side)) && !COMPOUND.test(conjunct);
    (isKey ? keys : filters).push(conjunct);
  }
  return { keys, keysFollowInputs: false, filters };
}
