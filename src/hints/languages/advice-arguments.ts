import { foldedName, type Span, unquote } from '../../sql/lexer.js';
import { type AdviceDemand, type AdviceTarget, type QualifiedName, TOP_LEVEL } from '../advice.js';
import type { Tag } from './advice-tags.js';
import { readJoinTree, type TreeItem } from './join-tree.js';

export interface AdviceToken extends Span {
  readonly text: string;
  readonly type: 'word' | 'quoted' | 'number' | 'mark';
}

/** One request of an item, and where its arguments stand. */
interface AdviceRequest extends Span {
  readonly demand: AdviceDemand;
}

/** Ends the reading of an item. */
export class Malformed extends Error {}

const LARGEST_OCCURRENCE = 2 ** 31 - 1;

/** Reads the tokens between a tag's parentheses. */
export class ArgumentReader {
  readonly #tokens: readonly AdviceToken[];
  #at = 0;

  constructor(tokens: readonly AdviceToken[]) {
    this.#tokens = tokens;
  }

  requests(tag: Tag): AdviceRequest[] {
    if (tag.takes === 'tree') return [this.#spanning(() => this.#order())];
    const requests: AdviceRequest[] = [];
    while (this.#at < this.#tokens.length) requests.push(this.#spanning(() => this.#request(tag)));
    return requests;
  }

  #spanning(read: () => AdviceDemand): AdviceRequest {
    const start = this.#tokens[this.#at]?.start ?? 0;
    const demand = read();
    return { demand, start, end: this.#tokens[this.#at - 1]?.end ?? start };
  }

  #request({ wish, takes }: Tag): AdviceDemand {
    const isSet = (takes === 'sets' || takes === 'joins') && this.#skip('(');
    const targets = isSet ? this.#targetsUpTo(')') : [this.#target()];
    if (takes === 'joins' && targets.length < 2) {
      throw new Malformed('each join needs two or more names in parentheses of its own');
    }
    const index = takes === 'indexes' && { index: this.#qualified('an index') };
    return { ...wish, ...index, operands: [targets] };
  }

  /** Names in braces may be joined in any way, so the order has them as one operand. */
  #order(): AdviceDemand {
    const items: TreeItem[] = [];
    const operands: AdviceTarget[][] = [];
    for (let token = this.#tokens[this.#at]; token; token = this.#tokens[this.#at]) {
      if (this.#skip('(')) items.push('open');
      else if (this.#skip(')')) items.push('close');
      else {
        operands.push(this.#skip('{') ? this.#targetsUpTo('}') : [this.#target()]);
        items.push(token);
      }
    }
    const tree = readJoinTree(items);
    if (!tree || tree.groupSizes.includes(0) || operands.some(({ length }) => length === 0)) {
      throw new Malformed('a join order, and each list in it, needs at least one name');
    }
    return { kind: 'advised-order', steps: tree.steps, operands };
  }

  #targetsUpTo(close: string): AdviceTarget[] {
    const targets: AdviceTarget[] = [];
    while (!this.#skip(close)) targets.push(this.#target());
    return targets;
  }

  #target(): AdviceTarget {
    const alias = this.#name('a relation');
    const occurrence = this.#skip('#') ? this.#occurrence() : 1;
    const partition = this.#skip('/') ? this.#qualified('a partition') : undefined;
    if (partition && partition.schema === undefined) {
      throw new Malformed(`a partition needs its schema, as in ${alias}/public.${partition.name}`);
    }
    const level = this.#skip('@') ? this.#name('a subquery') : TOP_LEVEL;
    return { alias, occurrence, level, ...(partition && { partition }) };
  }

  #occurrence(): number {
    const token = this.#tokens[this.#at++];
    const occurrence = token?.type === 'number' ? Number(token.text.replaceAll('_', '')) : 0;
    if (occurrence < 1 || occurrence > LARGEST_OCCURRENCE) throw new Malformed('"#" takes a number from 1 on');
    return occurrence;
  }

  #qualified(what: string): QualifiedName {
    const first = this.#name(what);
    return this.#skip('.') ? { schema: first, name: this.#name(what) } : { name: first };
  }

  #name(what: string): string {
    const token = this.#tokens[this.#at++];
    if (token?.type === 'word') return foldedName(token.text);
    if (token?.type === 'quoted' && token.text !== '""') return unquote(token.text);
    throw new Malformed(`the name of ${what} is due where "${token?.text ?? ')'}" stands`);
  }

  #skip(mark: string): boolean {
    const isNext = this.#tokens[this.#at]?.text === mark;
    if (isNext) this.#at++;
    return isNext;
  }
}
