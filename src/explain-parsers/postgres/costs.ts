import type { Facts } from '../../plan/facts.js';
import type { PlanNode } from '../../plan/types.js';
import { isAttached } from '../../plan/walk.js';
import { figuresOf } from './head.js';

interface Cost {
  readonly startup: number;
  readonly total: number;
}

/** What PostgreSQL up to 17, and Cloudberry, add to the start-up cost of a disabled operator. */
export const PENALTY = 1e10;
/** How far from whole penalties an operator's own cost may take it. */
const PENALTY_TOLERANCE = 0.01;
const MOST_PENALTIES = 3;
/** Hologres's penalty of 1e32 leaves no trace of the cost that it is added to. */
const OVERWHELMING = 1e31;
const COST = /\(cost=(?<startup>\d+(?:\.\d+)?|\{inf\})\.\.(?<total>\d+(?:\.\d+)?|\{inf\})/;

export function costFacts(node: PlanNode, figures: string): Facts {
  const total = costIn(figures)?.total;
  const isHuge = total !== undefined && total >= PENALTY;
  const marked = node.details.includes('Disabled: true');
  return {
    cost: Number.isFinite(total) ? total : undefined,
    penalised: (isHuge && carriesPenalty(node)) || undefined,
    disabled: marked || (isHuge && startsPenalty(node)) || undefined,
  };
}

function costOf(node: PlanNode): Cost | undefined {
  return costIn(figuresOf(node.head));
}

export function costIn(figures: string): Cost | undefined {
  const { startup, total } = COST.exec(figures)?.groups ?? {};
  return startup && total ? { startup: amount(startup), total: amount(total) } : undefined;
}

function amount(printed: string): number {
  return printed === '{inf}' ? Number.POSITIVE_INFINITY : Number(printed);
}

/** A large cost may be a true estimate, so it counts only where a penalty starts at or below the node. */
function carriesPenalty(top: PlanNode): boolean {
  const pending = [top];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const total = costOf(node)?.total ?? 0;
    if (total < PENALTY) continue;
    if (total >= OVERWHELMING || startsPenalty(node)) return true;
    for (const child of node.children) for (const operator of operatorsOf(child)) pending.push(operator);
  }
  return false;
}

/** Labels have no cost of their own. */
function operatorsOf(child: PlanNode): readonly PlanNode[] {
  return isAttached(child) ? child.children : [child];
}

function startsPenalty(node: PlanNode): boolean {
  const cost = costOf(node);
  if (!cost || cost.total < PENALTY) return false;
  if (cost.total >= OVERWHELMING) {
    return node.children.flatMap(operatorsOf).every((child) => (costOf(child)?.total ?? 0) < OVERWHELMING);
  }
  let inherited = 0;
  for (const child of node.children) {
    // A join starts once its inputs have started; other operators may have to run theirs to the end first.
    const part = node.kind === 'join' && !isAttached(child) ? 'startup' : 'total';
    for (const operator of operatorsOf(child)) inherited += costOf(operator)?.[part] ?? 0;
  }
  const penalties = (cost.startup - inherited) / PENALTY;
  const whole = Math.round(penalties);
  return whole >= 1 && whole <= MOST_PENALTIES && Math.abs(penalties - whole) < PENALTY_TOLERANCE;
}
