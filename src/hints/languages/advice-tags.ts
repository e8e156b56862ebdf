import { doubleQuoted } from '../../words.js';
import { type AdviceDemand, type AdviceGoal, type AdviceTarget, type QualifiedName, TOP_LEVEL } from '../advice.js';
import type { Demand } from '../demands.js';
import { printJoinTree } from './join-tree.js';

export interface Tag {
  readonly wish: AdviceGoal;
  /** `sets` are names or names in parentheses, `joins` only the latter; `indexes` pair each name with an index. */
  readonly takes: 'names' | 'indexes' | 'sets' | 'joins' | 'tree';
}

/** In the order in which the server prints them. https://www.postgresql.org/docs/19/pgplanadvice.html */
export const TAGS: ReadonlyMap<string, Tag> = new Map<string, Tag>([
  ['JOIN_ORDER', { takes: 'tree', wish: { kind: 'advised-order', steps: [] } }],
  ['MERGE_JOIN_PLAIN', { takes: 'sets', wish: { kind: 'inner-side', method: 'merge' } }],
  ['MERGE_JOIN_MATERIALIZE', { takes: 'sets', wish: { kind: 'inner-side', method: 'merge', cache: 'Materialize' } }],
  ['NESTED_LOOP_PLAIN', { takes: 'sets', wish: { kind: 'inner-side', method: 'nested-loop' } }],
  [
    'NESTED_LOOP_MATERIALIZE',
    { takes: 'sets', wish: { kind: 'inner-side', method: 'nested-loop', cache: 'Materialize' } },
  ],
  ['NESTED_LOOP_MEMOIZE', { takes: 'sets', wish: { kind: 'inner-side', method: 'nested-loop', cache: 'Memoize' } }],
  ['HASH_JOIN', { takes: 'sets', wish: { kind: 'inner-side', method: 'hash' } }],
  ['SEQ_SCAN', { takes: 'names', wish: { kind: 'advised-scan', method: 'seq' } }],
  ['BITMAP_HEAP_SCAN', { takes: 'names', wish: { kind: 'advised-scan', method: 'bitmap' } }],
  ['FOREIGN_JOIN', { takes: 'joins', wish: { kind: 'foreign-join' } }],
  ['INDEX_SCAN', { takes: 'indexes', wish: { kind: 'advised-scan', method: 'index' } }],
  ['INDEX_ONLY_SCAN', { takes: 'indexes', wish: { kind: 'advised-scan', method: 'index-only' } }],
  ['PARTITIONWISE', { takes: 'sets', wish: { kind: 'partitionwise' } }],
  ['TID_SCAN', { takes: 'names', wish: { kind: 'advised-scan', method: 'tid' } }],
  ['GATHER', { takes: 'sets', wish: { kind: 'gather', operator: 'Gather' } }],
  ['GATHER_MERGE', { takes: 'sets', wish: { kind: 'gather', operator: 'Gather Merge' } }],
  ['SEMIJOIN_NON_UNIQUE', { takes: 'sets', wish: { kind: 'semijoin', unique: false } }],
  ['SEMIJOIN_UNIQUE', { takes: 'sets', wish: { kind: 'semijoin', unique: true } }],
  ['NO_GATHER', { takes: 'names', wish: { kind: 'no-gather' } }],
  ['DO_NOT_SCAN', { takes: 'names', wish: { kind: 'not-scanned' } }],
]);

const PLAIN_NAME = /^[a-z_][a-z\d_$]*$/;
const TAG_BY_WISH = new Map(Array.from(TAGS, ([tag, { wish }]) => [essenceOf(wish), tag]));

function essenceOf(wish: AdviceGoal): string {
  const { kind, method, cache, operator, unique }: Record<string, unknown> = wish;
  return JSON.stringify([kind, method, cache, operator, unique]);
}

export function isAdvice(demand: Demand | undefined): demand is AdviceDemand {
  return demand !== undefined && 'operands' in demand;
}

/** Advice has no reserved words. */
function quote(name: string): string {
  return PLAIN_NAME.test(name) ? name : doubleQuoted(name);
}

function printQualified({ schema, name }: QualifiedName): string {
  return schema === undefined ? quote(name) : `${quote(schema)}.${quote(name)}`;
}

export function printTarget({ alias, occurrence, partition, level }: AdviceTarget): string {
  return [
    quote(alias),
    occurrence > 1 ? `#${occurrence}` : '',
    partition ? `/${printQualified(partition)}` : '',
    level === TOP_LEVEL ? '' : `@${quote(level)}`,
  ].join('');
}

export function printOperand(targets: readonly AdviceTarget[], [open, close] = '()'): string {
  const names = targets.map(printTarget).join(' ');
  return targets.length > 1 ? `${open}${names}${close}` : names;
}

function printArguments(demand: AdviceDemand): string {
  if (demand.kind === 'advised-order') {
    return printJoinTree(
      demand.operands.map((targets) => printOperand(targets, '{}')),
      demand.steps,
      (outer, inner, { middle, to }) => (to - middle > 1 ? `${outer} (${inner})` : `${outer} ${inner}`),
    );
  }
  const operand = printOperand(demand.operands.flat());
  return demand.kind === 'advised-scan' && demand.index ? `${operand} ${printQualified(demand.index)}` : operand;
}

export function printAdvice(demand: Demand): string | undefined {
  if (!isAdvice(demand)) return undefined;
  const tag = TAG_BY_WISH.get(essenceOf(demand));
  return tag && `${tag}(${printArguments(demand)})`;
}

/** One item for all the requests of a tag, as the server writes them. Each join order is an item of its own. */
export function printAdviceItems(demands: readonly AdviceDemand[]): string[] {
  return [...TAGS].flatMap(([tag, { wish, takes }]) => {
    const lists = demands.filter((demand) => essenceOf(demand) === essenceOf(wish)).map(printArguments);
    return (takes === 'tree' || lists.length === 0 ? lists : [lists.join(' ')]).map((list) => `${tag}(${list})`);
  });
}
