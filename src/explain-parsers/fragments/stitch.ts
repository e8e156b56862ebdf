import type { Gap } from '../damage.js';
import { addInput, type PlanNote, type Printed, type PrintedPlan } from '../printed-tree.js';

/** One destination of a fragment's rows. `sink` holds the lines that say how they are sent. */
export interface Send {
  readonly exchange: number;
  readonly sink: Printed;
}

export interface Fragment {
  readonly root: Printed | undefined;
  readonly sends: readonly Send[];
  /** The sink that hands the same rows to several readers, where the fragment has one. */
  readonly shared?: Printed;
}

/** Operators that stitching adds. A `SHARED_READ` and its `SHARED` carry their common name as the first detail. */
export const SHARED = 'Shared fragment';
export const SHARED_READ = 'Shared fragment read';
export const LOOSE_FRAGMENTS = 'Fragments';

const EXCHANGE = /^V?(?:MERGING-|MERGE_)?EXCHANGE$/;
const DIGIT = /\d/;

type RootedFragment = Fragment & { readonly root: Printed };

/** Hangs each fragment under the exchange that it sends to, and each shared one under the root. */
export function stitch(fragments: readonly Fragment[], notes: readonly PlanNote[]): PrintedPlan | undefined {
  const whole = fragments.filter((fragment): fragment is RootedFragment => fragment.root !== undefined);
  const shared = whole.filter((fragment) => fragment.shared).reverse();
  const streams = whole.filter((fragment) => !fragment.shared);
  const senders = new Map<number, { readonly sink: Printed; readonly input: Printed }>();
  for (const { root, sends } of streams)
    for (const { exchange, sink } of sends) senders.set(exchange, { sink, input: root });

  // Fragments print in reverse, and their numbers move with every exchange. This order is the same in both plans.
  const producers = shared.map((fragment, index) => {
    const name = `cte#${index + 1}`;
    for (const { exchange, sink } of fragment.sends)
      senders.set(exchange, { sink, input: standIn(SHARED_READ, sink, name) });
    const producer = standIn(SHARED, fragment.shared ?? fragment.root, name);
    producer.children.push(fragment.root);
    return producer;
  });

  const placed = new Set<Printed>();
  /** Each input is placed once, so fragments that send to each other in a ring still give a tree. */
  function connect(top: Printed): Printed {
    placed.add(top);
    const pending = [top];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const sender = isOpenExchange(node) ? senders.get(idOf(node)) : undefined;
      if (sender && !placed.has(sender.input)) {
        placed.add(sender.input);
        addInput(node, sender.input);
        for (const detail of sender.sink.details) node.details.push(detail);
      }
      for (const child of node.children) pending.push(child);
    }
    return top;
  }

  const first = streams.find(({ sends }) => sends.length === 0) ?? streams[0];
  const tops = first ? [connect(first.root)] : [];
  for (const producer of producers) connect(producer);
  for (const { root } of streams) if (!placed.has(root)) tops.push(connect(root));
  const [top = producers[0]] = tops;
  if (!top) return undefined;

  const root = tops.length === 1 ? top : { ...top, operator: LOOSE_FRAGMENTS, details: [], children: tops };
  for (const producer of producers) root.children.push(producer);
  return { root, notes, gap: unheard(tops[1] ?? first?.sends[0]?.sink) };
}

function unheard(sender: Printed | undefined): Gap | undefined {
  return sender && { line: sender.line, reason: 'this fragment sends its rows to an exchange that is not there' };
}

function standIn(operator: string, { line, head, details }: Printed, name: string): Printed {
  return { operator, line, head, details: [name, ...details], children: [] };
}

function isOpenExchange(node: Printed): boolean {
  return node.children.length === 0 && EXCHANGE.test(node.operator);
}

/** Every form prints an operator's id ahead of any other number. */
function idOf(node: Printed): number {
  return Number.parseInt(node.head.slice(node.head.search(DIGIT)), 10);
}
