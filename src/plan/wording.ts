import { unique } from '../collections.js';
import { count, counted } from '../words.js';
import type { Access, Choices, Decision, DecisionKind, JoinOrder } from './decisions.js';
import { labelsIn } from './keys.js';
import type { Distribution, JoinMethod, Movement } from './types.js';

/** Between a scan's method and its indexes. */
export const USING = ' using ';

export const JOIN_WORDS: Readonly<Record<JoinMethod, string>> = {
  hash: 'hash join',
  merge: 'merge join',
  'nested-loop': 'nested loop',
};

export const DISTRIBUTION_WORDS: Readonly<Record<Distribution, string>> = {
  broadcast: 'broadcast join',
  shuffle: 'shuffle join',
  'shuffle-reused': 'reused shuffle join',
  'bucket-shuffle': 'bucket shuffle join',
  colocate: 'colocated join',
  gather: 'gathered join',
};

/** Only the movements that cross the network. */
export const MOVEMENT_WORDS: Readonly<Partial<Record<Movement, string>>> = {
  broadcast: 'broadcast',
  shuffle: 'redistributed',
  gather: 'gathered',
  unknown: 'moved',
};

export const SCAN_WORDS: Readonly<Record<Access['method'], string>> = {
  seq: 'seq scan',
  index: 'index scan',
  'index-only': 'index-only scan',
  bitmap: 'bitmap scan',
  tid: 'TID scan',
  meta: 'metadata scan',
  binlog: 'binlog scan',
  'cache-stats': 'scan of cache statistics',
  other: 'scan',
  cte: 'CTE scan',
  none: 'no table',
};

const CHOICE_WORDS: { readonly [K in DecisionKind]: (choice: Choices[K]) => string } = {
  optimizer: (name) => ({ gporca: 'GPORCA', planner: 'Postgres planner', legacy: 'old planner' })[name],
  'join-order': orderWords,
  'build-side': (key) => key,
  'join-method': (method) => JOIN_WORDS[method],
  movement: (choice) =>
    'moves' in choice
      ? choice.moves.map((move) => MOVEMENT_WORDS[move]).join(', then ')
      : choice.distributions.map((one) => DISTRIBUTION_WORDS[one]).join(' or '),
  scan: accessWords,
  pruning: ({ read, total }) =>
    total === undefined ? counted(read, 'partition') : `${count(read)} of ${counted(total, 'partition')}`,
  'runtime-filter': (built) => (built ? 'runtime filter' : 'none'),
  memoize: () => 'memoized',
  parallel: (workers) => (workers === 'unknown' ? 'parallel' : counted(workers, 'worker')),
  aggregation: (steps) =>
    steps.map((step) => (typeof step === 'number' ? counted(step, 'stage') : `a ${step} stage`)).join(', then '),
  'aggregation-method': (method) => method,
};

/** A decision as people read it: `index scan using orders_pkey`. No logic reads these words back. */
export function decisionWords<K extends DecisionKind>({
  kind,
  choices,
}: Pick<Decision<K>, 'kind' | 'choices'>): string {
  return mixture(choices.map(CHOICE_WORDS[kind]));
}

export function mixture(words: Iterable<string>): string {
  return unique(words).sort().join(' + ');
}

/** `((o c) {a b})`: outer side first, with a set operation in braces. */
export function orderWords(order: JoinOrder): string {
  if (typeof order !== 'string') return `(${orderWords(order[0])} ${orderWords(order[1])})`;
  return labelsIn(order).length > 1 ? `{${order}}` : order;
}

export function accessWords({ method, indexes }: Access): string {
  return indexes ? `${SCAN_WORDS[method]}${USING}${indexes.join(', ')}` : SCAN_WORDS[method];
}
