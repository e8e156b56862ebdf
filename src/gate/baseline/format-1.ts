// Format 1 kept each decision in the words that hintcheck 0.1 showed to people.
import { groupBy, unique } from '../../collections.js';
import { accessOf } from '../../plan/decide.js';
import {
  type Decision,
  type DecisionKind,
  distinctChoices,
  type JoinOrder,
  sameChoices,
} from '../../plan/decisions.js';
import { labelsIn } from '../../plan/keys.js';
import type { ScanNode } from '../../plan/types.js';

/** The words that are not just a choice's name with `scan` or `join` behind it. */
const RENAMED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    GPORCA: 'gporca',
    'Postgres planner': 'planner',
    'reused shuffle join': 'shuffle-reused',
    'colocated join': 'colocate',
    'gathered join': 'gather',
    redistributed: 'shuffle',
    gathered: 'gather',
    moved: 'unknown',
    'metadata scan': 'meta',
    scan: 'other',
    'no table': 'none',
    parallel: 'unknown',
  }),
);
const BETWEEN_CHOICES = / \+ (?=(?:[^"]*"[^"]*")*[^"]*$)/;
const ORDER_TOKEN = /[()]|\{(?:"[^"]*"|[^"}])*\}|(?:"[^"]*"|[^\s"()])+/g;

function named(words: string): string | number {
  const name = words.replace(/^a | (?:scan|join|stages?|workers?)$/g, '').replace(' ', '-');
  return RENAMED.get(words) ?? (/^\d+$/.test(name) ? Number(name) : name.toLowerCase());
}

function orderIn(words: string): unknown {
  const open: unknown[][] = [[]];
  for (const token of words.match(ORDER_TOKEN) ?? []) {
    const side = token === ')' ? open.pop() : token.replace(/^\{|\}$/g, '');
    if (token === '(') open.push([]);
    else open.at(-1)?.push(side);
  }
  return open[0]?.[0];
}

const READERS: Readonly<Partial<Record<DecisionKind, (words: string) => unknown>>> = {
  'join-order': orderIn,
  'build-side': (key) => key,
  movement: (words) =>
    words.endsWith(' join')
      ? { distributions: words.split(' or ').map(named).sort() }
      : { moves: words.split(', then ').map(named) },
  scan: (words) => {
    const [method = '', indexes] = words.split(/ using (.*)/s);
    return { method: named(method), ...(indexes && { indexes: indexes.split(', ') }) };
  },
  'runtime-filter': (words) => words !== 'none',
  memoize: () => true,
  aggregation: (words) => words.split(', then ').map(named),
};

/** The choices that a decision's words stand for, yet to be validated. */
export function choicesInWords(kind: DecisionKind, words: string): unknown[] {
  return words.split(BETWEEN_CHOICES).map(READERS[kind] ?? named);
}

/** Format 1 told partitions by their spelling. This restates its decisions with what the current plan shows of them. */
export function restated(stored: readonly Decision[], current: readonly Decision[]): Decision[] {
  const scans = new Map(current.flatMap((one) => (one.kind === 'scan' ? [[one.key, one]] : [])));
  const parents = new Map(
    [...scans.values()].flatMap((one) =>
      scansOf(one).flatMap(({ table = '', alias }) => (alias || scans.has(table) ? [] : [[table, one.key] as const])),
    ),
  );
  const folded = stored.map((one) => withParents(one, parents));
  return [...groupBy(folded, ({ kind, key }) => `${kind} ${key}`).values()].map((alike) => {
    const choices = distinctChoices(alike.flatMap((one): readonly unknown[] => one.choices));
    const now = alike[0].kind === 'scan' ? scans.get(alike[0].key) : undefined;
    return now && wouldRecord(scansOf(now), choices) ? now : ({ ...alike[0], choices } as Decision);
  });
}

function scansOf({ nodes }: Decision): ScanNode[] {
  return nodes.filter((node) => node.kind === 'scan');
}

/** It took a partition without an alias for a relation of its own. */
function withParents(decision: Decision, parents: ReadonlyMap<string, string>): Decision {
  function fold(order: JoinOrder): JoinOrder {
    if (typeof order !== 'string') return [fold(order[0]), fold(order[1])];
    const labels = labelsIn(order);
    if (!labels.some((label) => parents.has(label))) return order;
    return unique(labels.map((label) => parents.get(label) ?? label))
      .sort()
      .join(' ');
  }
  const namesRelations = decision.kind === 'join-order' || decision.kind === 'build-side';
  return {
    ...decision,
    key: fold(decision.key),
    ...(namesRelations && { choices: decision.choices.map(fold) }),
  } as Decision;
}

/** Of what it took for a partition, it kept only the indexes that bear the table's name. */
function wouldRecord(scans: readonly ScanNode[], choices: readonly unknown[]): boolean {
  const asTables = scans.map((scan) => accessOf(scan, false));
  const asPartitions = scans.map((scan) =>
    accessOf({ ...scan, indexes: scan.indexes.filter((index) => index.includes(scan.table ?? '')) }, true),
  );
  return [asTables, asPartitions].some((accesses) => sameChoices(distinctChoices(accesses), choices));
}
