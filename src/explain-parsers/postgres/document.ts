import type { Plan } from '../../plan/types.js';

/** FORMAT JSON or YAML as plain data. */
export interface PlanDocument {
  readonly value: unknown;
  readonly keyLines: KeyLines;
  /** Whatever follows the data. */
  readonly notes: Plan['notes'];
  readonly incomplete: Plan['incomplete'];
}

export type NodeFields = Readonly<Record<string, unknown>>;

export const NODE_TYPE = 'Node Type';

export function isFields(value: unknown): value is NodeFields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Remembers where keys stood, since plain data has no lines. */
export class KeyLines {
  private readonly queues = new Map<string, { lines: number[]; taken: number }>();

  /** Keeps the keys that become operators and notes: `Node Type`, and those of a statement and its settings. */
  add(key: string, line: number, objectsAround: number): void {
    if (key !== NODE_TYPE && key !== 'Optimizer' && objectsAround > 1) return;
    const queue = this.queues.get(key) ?? { lines: [], taken: 0 };
    queue.lines.push(line);
    this.queues.set(key, queue);
  }

  /** The line of the key's next occurrence, in the order of the text. */
  take(key: string): number | undefined {
    const queue = this.queues.get(key);
    return queue?.lines[queue.taken++];
  }
}

/** How deep operators nest where brackets or indents nest `depth` deep: each takes a list and an object. */
export function operatorDepth(depth: number): number {
  return Math.floor(depth / 2) - 2;
}
