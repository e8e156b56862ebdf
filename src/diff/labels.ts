import { sole } from '../collections.js';
import { accessesOf } from '../plan/decide.js';
import { distinctChoices } from '../plan/decisions.js';
import { keysOf } from '../plan/keys.js';
import type { Leaf } from '../plan/skeleton.js';
import type { AggregateNode, JoinNode, Movement, PlanNode, ScanNode } from '../plan/types.js';
import type { PlanView } from '../plan/view.js';
import { DISTRIBUTION_WORDS, JOIN_WORDS, mixture, SCAN_WORDS, USING } from '../plan/wording.js';
import { capitalised, count, counted } from '../words.js';

const EXCHANGE_LABELS: Readonly<Record<Movement, string>> = {
  broadcast: 'Broadcast',
  shuffle: 'Redistribute',
  gather: 'Gather',
  workers: 'Gather workers',
  local: 'Local exchange',
  unknown: 'Exchange',
};

const AGGREGATE_LABELS: Readonly<Record<AggregateNode['stage'], string>> = {
  whole: 'Aggregate',
  partial: 'Partial aggregate',
  final: 'Final aggregate',
};

export function nodeLabel(node: PlanNode): string {
  switch (node.kind) {
    case 'join':
      return joinLabel(node);
    case 'exchange':
      return EXCHANGE_LABELS[node.movement];
    case 'aggregate':
      return annotated(AGGREGATE_LABELS[node.stage], node.method ? [node.method] : []);
    case 'cte':
      return `CTE ${node.cte}`;
    case 'modify':
      return node.table === undefined ? node.operator : `${node.operator} on ${node.table}`;
    case 'sort':
    case 'limit':
    case 'window':
    case 'memoize':
    case 'filter':
    case 'subplan':
      return capitalised(node.kind);
    default:
      return ownName(node);
  }
}

/** Doris starts the name of each operator with "Physical". */
function ownName({ operator }: PlanNode): string {
  return operator.replace(/^Physical(?=[A-Z])/, '');
}

function joinLabel({ method, type, distributions }: JoinNode): string {
  const known = distributions?.length === 1 ? distributions : [];
  const notes = known.map((distribution) => DISTRIBUTION_WORDS[distribution].replace(' join', ''));
  if (type !== 'inner') notes.unshift(type.replace('-', ' '));
  return annotated(capitalised(JOIN_WORDS[method]), notes);
}

export function leafLabel(view: PlanView, leaf: Leaf): string {
  const name = view.nameOf(leaf);
  const repeat = /#\d+$/.exec(keysOf(view)(leaf))?.[0] ?? '';
  const [first] = leaf.scans;
  if (!first) {
    const operator = leaf.node.kind === 'cte-scan' ? 'CTE scan' : ownName(leaf.node);
    return name === operator || name === leaf.node.operator ? operator : `${operator} on ${name}${repeat}`;
  }
  const accesses = distinctChoices(accessesOf(leaf));
  const methods = mixture(accesses.map(({ method }) => SCAN_WORDS[method]));
  const used = sole(accesses)?.indexes;
  const indexes = used ? `${USING}${used.join(', ')}` : '';
  const table = leaf.scans.length === 1 && first.table && first.table !== name ? `${first.table} ` : '';
  const notes = [...(leaf.scans.some((scan) => scan.parallel) ? ['parallel'] : []), ...partitionNote(view, leaf)];
  return annotated(`${capitalised(methods)} on ${table}${name}${repeat}${indexes}`, notes);
}

export function partitionLabel({ method, table, indexes }: ScanNode): string {
  return `${capitalised(SCAN_WORDS[method])} on ${table}${indexes.length > 0 ? USING + indexes.join(', ') : ''}`;
}

function partitionNote(view: PlanView, leaf: Leaf): string[] {
  if (leaf.scans.length > 1) return [counted(leaf.scans.length, 'partition')];
  const { read = 0, total = 0 } = view.facts(leaf.node).partitions ?? {};
  return total > 1 ? [`${count(read)} of ${counted(total, 'partition')}`] : [];
}

function annotated(label: string, notes: readonly string[]): string {
  return notes.length === 0 ? label : `${label} (${notes.join(', ')})`;
}
