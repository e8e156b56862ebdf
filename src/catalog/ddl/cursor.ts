import { identifierOf, isIdentifier, type SqlSyntax, type Token } from '../../sql/lexer.js';
import { type Range, TokenStream } from '../../sql/token-stream.js';

export interface ObjectName {
  readonly name: string;
  readonly schema?: string;
}

/** Reads one clause of a DDL statement from left to right. */
export class DdlCursor {
  readonly #stream: TokenStream;
  readonly #sql: string;
  readonly #end: number;
  #at: number;

  private constructor(
    stream: TokenStream,
    sql: string,
    readonly syntax: SqlSyntax,
    { from, to }: Range,
  ) {
    this.#stream = stream;
    this.#sql = sql;
    this.#at = from;
    this.#end = to;
  }

  static over(tokens: readonly Token[], sql: string, syntax: SqlSyntax): DdlCursor {
    return new DdlCursor(new TokenStream(tokens, syntax), sql, syntax, { from: 0, to: tokens.length });
  }

  /** The next word in lower case, or the next symbol. */
  get key(): string {
    return this.#at < this.#end ? this.#stream.key(this.#at) : '';
  }

  /** What is left, brackets' contents included. */
  get tokens(): readonly Token[] {
    return this.#stream.tokens.slice(this.#at, this.#end);
  }

  /** What is left, as written. */
  get text(): string {
    const { tokens } = this;
    return this.#sql.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);
  }

  /** The names and words that are left. */
  get words(): string[] {
    return this.tokens.filter(isIdentifier).map((token) => identifierOf(token, this.syntax));
  }

  /** Passes over these words if they come next. */
  take(phrase: string): boolean {
    const words = phrase.split(' ');
    if (!this.#isAt(this.#at, words)) return false;
    this.#at += words.length;
    return true;
  }

  /** Passes over any of these phrases, in any order. */
  skip(...phrases: string[]): void {
    while (phrases.some((phrase) => this.take(phrase)));
  }

  /** What follows the first occurrence of these words outside brackets. */
  after(phrase: string): DdlCursor | undefined {
    const words = phrase.split(' ');
    const at = this.#find(words);
    return at < this.#end ? this.#part({ from: at + words.length, to: this.#end }) : undefined;
  }

  /** What comes before the first of these phrases outside brackets. */
  upTo(...phrases: string[]): DdlCursor {
    return this.#part({ from: this.#at, to: Math.min(...phrases.map((phrase) => this.#find(phrase.split(' ')))) });
  }

  /** The next token alone. */
  first(): DdlCursor {
    return this.#part({ from: this.#at, to: this.#at + 1 });
  }

  has(phrase: string): boolean {
    return this.after(phrase) !== undefined;
  }

  /** Takes a name, which may be qualified. */
  name(): ObjectName {
    const parts: string[] = [];
    while (this.#at < this.#end && isIdentifier(this.#stream.tokens[this.#at])) {
      parts.push(this.#stream.name(this.#at++));
      if (!this.take('.')) break;
    }
    return { name: parts.at(-1) ?? '', schema: parts.at(-2) };
  }

  /** Takes the list in brackets, if one comes next. */
  list(): DdlCursor[] | undefined {
    if (this.key !== '(') return undefined;
    const inside = this.#part(this.#stream.inside(this.#at));
    this.#at = this.#stream.next(this.#at);
    return inside.split();
  }

  /** Takes all up to the end of the next list in brackets. */
  nextList(): DdlCursor[] {
    this.#at = this.#find(['(']);
    return this.list() ?? [];
  }

  /** What is left, in its parts between commas. */
  split(): DdlCursor[] {
    const isComma = (index: number): boolean => this.#stream.key(index) === ',';
    return this.#stream.split({ from: this.#at, to: this.#end }, isComma).map((range) => this.#part(range));
  }

  #isAt(at: number, words: readonly string[]): boolean {
    return at + words.length <= this.#end && words.every((word, index) => this.#stream.key(at + index) === word);
  }

  #find(words: readonly string[]): number {
    return this.#stream.find({ from: this.#at, to: this.#end }, (index) => this.#isAt(index, words));
  }

  #part(range: Range): DdlCursor {
    return new DdlCursor(this.#stream, this.#sql, this.syntax, range);
  }
}
