import { groupBy } from '../collections.js';
import { counted } from '../words.js';
import { type KeyOf, keysOf } from './keys.js';
import { linesOf, partsOf } from './parts.js';
import type { Join, Leaf, Part } from './skeleton.js';
import type { Distribution, ExchangeNode, Optimizer, PlanNode } from './types.js';
import type { PlanView } from './view.js';
import { nodesOf } from './walk.js';
import { DISTRIBUTION_WORDS, EITHER, JOIN_WORDS, MOVEMENT_WORDS, mixture, scanWords } from './wording.js';

/** Most important first. */
export const DECISION_KINDS = [
  'optimizer',
  'join-order',
  'build-side',
  'join-method',
  'movement',
  'scan',
  'runtime-filter',
  'memoize',
  'parallel',
  'aggregation',
] as const;

export type DecisionKind = (typeof DECISION_KINDS)[number];

/** One choice of the optimizer. `kind` and `key` identify it in a plan, and in any other plan of the query. */
export interface Decision {
  readonly kind: DecisionKind;
  /** The relations that it is about: see `KeyOf`. */
  readonly key: string;
  /** Free of costs, ids and literals. */
  readonly value: string;
  readonly lines: readonly number[];
}

/** As a baseline keeps it, which is without lines. */
export type StoredDecision = Omit<Decision, 'lines'> & Partial<Pick<Decision, 'lines'>>;

type Choice = Pick<Decision, 'value' | 'lines'>;
type Decide = (part: Part, view: PlanView, keyOf: KeyOf) => Choice | undefined;

const WHOLE_QUERY = 'query';
export const NO_RUNTIME_FILTER = 'none';

/** Where all of these are possible, the plan hides its exchanges. */
const WHAT_EXCHANGES_TELL_APART: readonly Distribution[] = ['shuffle', 'bucket-shuffle', 'colocate'];

const OPTIMIZER_WORDS: Readonly<Record<Optimizer, string>> = { gporca: 'GPORCA', planner: 'Postgres planner' };

const DECIDERS: Readonly<Record<Exclude<DecisionKind, 'optimizer'>, Decide>> = {
  'join-order': onJoins(joinOrder),
  'build-side': onJoins(({ node, inputs }, _view, keyOf) => ({ value: keyOf(inputs[1]), lines: [node.line] })),
  'join-method': onJoins(({ node }) => ({ value: JOIN_WORDS[node.method], lines: [node.line] })),
  movement,
  scan: (part) => (part.kind === 'leaf' ? { value: scanWords(part), lines: linesOf(part) } : undefined),
  'runtime-filter': onJoins(runtimeFilter),
  memoize: onJoins(memoize),
  parallel,
  aggregation,
};

/** A plan's decisions, by kind and then from the top of the plan down. */
export function decisionsOf(view: PlanView): Decision[] {
  const keyOf = keysOf(view);
  const parts = partsOf(view.skeleton);
  const decisions = optimizer(view);
  for (const kind of DECISION_KINDS) {
    if (kind === 'optimizer') continue;
    const ofKind: Decision[] = [];
    for (const part of parts) {
      const choice = DECIDERS[kind](part, view, keyOf);
      if (choice) ofKind.push({ kind, key: keyOf(part), value: choice.value, lines: choice.lines });
    }
    if (ofKind.length === 0) continue;
    for (const alike of groupBy(ofKind, ({ key }) => key).values()) decisions.push(merged(alike));
  }
  return decisions;
}

/** The branches of a partition-wise join share their keys. */
function merged(alike: readonly [Decision, ...Decision[]]): Decision {
  if (alike.length === 1) return alike[0];
  return { ...alike[0], value: mixture(alike.map(({ value }) => value)), lines: alike.flatMap(({ lines }) => lines) };
}

function onJoins(decide: (join: Join, view: PlanView, keyOf: KeyOf) => Choice | undefined): Decide {
  return (part, view, keyOf) => (part.kind === 'join' ? decide(part, view, keyOf) : undefined);
}

function optimizer({ plan }: PlanView): Decision[] {
  if (!plan.optimizer) return [];
  const { name, line } = plan.optimizer;
  return [{ kind: 'optimizer', key: WHOLE_QUERY, value: OPTIMIZER_WORDS[name], lines: [line] }];
}

/** One for each run of joins: `((o c) {a b})`, outer side first, with a set operation in braces. */
function joinOrder(top: Join, _view: PlanView, keyOf: KeyOf): Choice | undefined {
  if (top.parent?.kind === 'join') return undefined;
  const lines: number[] = [];
  function write(part: Part): string {
    if (part.kind !== 'join') return part.kind === 'leaf' ? keyOf(part) : `{${keyOf(part)}}`;
    lines.push(part.node.line);
    return `(${write(part.inputs[0])} ${write(part.inputs[1])})`;
  }
  return { value: write(top), lines };
}

/** Some engines decide movement for a join, and the others for each input. */
function movement(part: Part): Choice | undefined {
  if (part.kind === 'join' && part.node.distributions) return distribution(part.node.distributions, part.node.line);
  const reader = part.parent?.node;
  if (reader?.kind === 'join' && reader.distributions) return undefined;
  const moves = part.above.filter((node): node is ExchangeNode => isChosenMove(node, reader !== undefined));
  if (moves.length === 0) return undefined;
  const words = moves.map((move) => MOVEMENT_WORDS[move.movement]).reverse();
  return { value: words.join(', then '), lines: (reader ? [...moves, reader] : moves).map(({ line }) => line) };
}

function distribution(possible: readonly Distribution[], line: number): Choice | undefined {
  if (WHAT_EXCHANGES_TELL_APART.every((one) => possible.includes(one))) return undefined;
  const words = possible.map((one) => DISTRIBUTION_WORDS[one]).sort();
  return { value: words.join(EITHER), lines: [line] };
}

/** Every result is collected in the end, which is no choice. */
function isChosenMove(node: PlanNode, hasReader: boolean): boolean {
  if (node.kind !== 'exchange') return false;
  return hasReader ? node.movement in MOVEMENT_WORDS : node.movement === 'shuffle' || node.movement === 'broadcast';
}

function runtimeFilter({ node }: Join, view: PlanView): Choice | undefined {
  const built = node.method === 'hash' ? view.facts(node).runtimeFilter : undefined;
  return built === undefined ? undefined : { value: built ? 'runtime filter' : NO_RUNTIME_FILTER, lines: [node.line] };
}

function memoize({ node, inputs }: Join): Choice | undefined {
  const cache = inputs[1].above.find(({ kind }) => kind === 'memoize');
  return cache && { value: 'memoized', lines: [cache.line, node.line] };
}

function parallel(part: Part, view: PlanView): Choice | undefined {
  if (part.kind !== 'leaf' || !part.scans.some((scan) => scan.parallel)) return undefined;
  const gather = gatherOf(part);
  const workers = gather && view.facts(gather).workersPlanned;
  if (!gather || workers === undefined) return { value: 'parallel', lines: linesOf(part) };
  return { value: counted(workers, 'worker'), lines: [...linesOf(part), gather.line] };
}

export function gatherOf(leaf: Leaf): PlanNode | undefined {
  const gathersWorkers = (node: PlanNode): boolean => node.kind === 'exchange' && node.movement === 'workers';
  for (let part: Part | undefined = leaf; part; part = part.parent) {
    const gather = part.above.findLast(gathersWorkers);
    if (gather) return gather;
  }
  return nodesOf(leaf.node).find(gathersWorkers);
}

/** `2 stages`, or for one aggregation on top of another `2 stages, then 1 stage`. */
function aggregation(part: Part): Choice | undefined {
  const aggregates = part.above.filter((node) => node.kind === 'aggregate');
  if (aggregates.length === 0) return undefined;
  const steps: string[] = [];
  let partials = 0;
  for (const { stage } of aggregates.toReversed()) {
    if (stage === 'partial') {
      partials++;
      continue;
    }
    if (partials > 0) steps.push(`${partials + 1} stages`);
    else steps.push(stage === 'whole' ? '1 stage' : 'a final stage');
    partials = 0;
  }
  if (partials > 0) steps.push('a partial stage');
  return { value: steps.join(', then '), lines: aggregates.map(({ line }) => line) };
}
