import { isIdentifier, type Token, unquote } from './lexer.js';

/** In lower case, since plans and statements spell columns differently. */
export interface Column {
  readonly qualifier?: string;
  readonly name: string;
}

/** What a condition says between two ANDs or ORs. */
export interface Predicate {
  readonly columns: readonly Column[];
  /** The literals, as both a plan and a statement would spell them; absent where arithmetic may change them. */
  readonly literals?: readonly string[];
  readonly hasEquality: boolean;
  /** It is `a = b` of two columns, and no more. */
  readonly equatesColumns: boolean;
}

const NOT_COLUMNS = new Set([
  ...['and', 'or', 'not', 'in', 'is', 'like', 'ilike', 'between', 'exists', 'any', 'all', 'some', 'distinct', 'from'],
  ...['null', 'true', 'false', 'case', 'when', 'then', 'else', 'end', 'as', 'interval'],
]);
const ARITHMETIC = new Set(['+', '-', '*', '/', '%', '||']);

export function predicatesOf(condition: readonly Token[]): Predicate[] {
  const pieces: Token[][] = [[]];
  let inBetween = false;
  for (const token of condition) {
    const separates = token.key === 'or' || (token.key === 'and' && !inBetween);
    if (token.key === 'between' || token.key === 'and') inBetween = token.key === 'between';
    if (separates) pieces.push([]);
    else pieces.at(-1)?.push(token);
  }
  return pieces.map((piece) => readPredicate(withSumsFolded(piece)));
}

/** A plan prints `1999 + 1` as 2000. Longer arithmetic is left as it is. */
function withSumsFolded(tokens: readonly Token[]): Token[] {
  const isArithmetic = (index: number): boolean => ARITHMETIC.has(tokens[index]?.key ?? '');
  const folded: Token[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    const [sign, addend] = [tokens[index + 1]?.key, tokens[index + 2]];
    const isSum = (sign === '+' || sign === '-') && isInteger(token) && isInteger(addend);
    const sum = isSum ? Number(token.text) + Number(sign + addend.text) : -1;
    // A plan's negative number is a sign and a literal.
    if (sum < 0 || isArithmetic(index - 1) || isArithmetic(index + 3)) folded.push(token);
    else {
      folded.push({ ...token, text: String(sum) });
      index += 2;
    }
  }
  return folded;
}

function isInteger(token: Token | undefined): token is Token {
  return token?.type === 'number' && Number.isSafeInteger(Number(token.text));
}

function readPredicate(tokens: readonly Token[]): Predicate {
  const columns: Column[] = [];
  const literals: string[] = [];
  const operators: string[] = [];
  let computed = false;
  tokens.forEach((token, index) => {
    if (token.type === 'number') literals.push(String(Number(token.text)));
    else if (token.type === 'string') literals.push(unquote(token.text));
    else if (token.type === 'parameter' || token.type === 'template' || ARITHMETIC.has(token.key)) computed = true;
    else if (token.type === 'symbol' && !'().'.includes(token.key)) operators.push(token.key);
    else if (isColumn(tokens, index)) {
      const qualifier = tokens[index - 1]?.key === '.' ? tokens[index - 2] : undefined;
      columns.push({ qualifier: qualifier && lowerName(qualifier), name: lowerName(token) });
    }
  });
  const hasEquality = operators.some((operator) => operator === '=' || operator === '<=>');
  const isBare = operators.length === 1 && literals.length === 0 && !computed;
  const equatesColumns = hasEquality && isBare && columns.length === 2;
  return { columns, literals: computed ? undefined : literals, hasEquality, equatesColumns };
}

/** Not a keyword, a function, a qualifier or a type. */
export function isColumn(tokens: readonly Token[], index: number): boolean {
  const token = tokens[index];
  const [previous, next] = [tokens[index - 1], tokens[index + 1]];
  if (!isIdentifier(token) || NOT_COLUMNS.has(token.key) || next?.key === '(' || next?.key === '.') return false;
  return previous?.key !== '::' && previous?.key !== 'as' && next?.type !== 'string';
}

function lowerName(token: Token): string {
  return unquote(token.text).toLowerCase();
}

/** Groups the members of `links` that are linked directly or through others. Equal columns form such groups. */
export function equivalenceClasses<T>(links: readonly (readonly T[])[]): Map<T, Set<T>> {
  const classOf = new Map<T, Set<T>>();
  for (const link of links) {
    const classes = link.map((member) => classOf.get(member) ?? new Set([member]));
    const largest = classes.reduce((most, next) => (next.size > most.size ? next : most), new Set<T>());
    for (const members of classes) {
      if (members !== largest) for (const member of members) classOf.set(member, largest.add(member));
    }
    for (const member of link) classOf.set(member, largest);
  }
  return classOf;
}
