import type { Plan, PlanNode } from '../../plan/types.js';
import { isAttached } from '../../plan/walk.js';
import { damagedAt, lostAbove } from '../damage.js';
import type { ParsedPlan } from '../reader.js';
import { indentationLost, missingInputs, pathToLast } from './damage.js';
import { readFooter } from './footer.js';
import { readHead } from './head.js';
import { labelNode, operatorNode } from './nodes.js';
import { type Operator, operatorNamed } from './operators.js';
import { Origin } from './origin.js';
import type { Branch, PlanOutline } from './outline.js';

const ONE_INPUT = new Set<Operator['kind']>(['exchange', 'gather', 'aggregate', 'sort', 'limit', 'window', 'memoize']);

/** Gives each branch of an outline its meaning. */
export function readOutline({ roots, notes, incomplete }: PlanOutline): ParsedPlan {
  const origin = new Origin();
  let gap: Plan['incomplete'];
  let damage = incomplete?.damaged ? incomplete : undefined;

  const lastPath = new Set(pathToLast(roots));
  // Only the operators above the last line can have lost inputs to a cut.
  const note = (branch: Branch, reason: string): void => {
    if (!lastPath.has(branch)) damage ??= damagedAt(branch.line, reason);
    gap ??= { line: branch.line, reason };
  };

  function read(branch: Branch): PlanNode {
    const children = branch.children.map(read);
    const inputs = children.reduce((count, child) => count + Number(!isAttached(child)), 0);
    const { line, head, details } = branch;
    if (branch.isLabel) {
      const label = labelNode(branch, children);
      if (inputs === 0) note(branch, `${label.operator} has no plan under it`);
      origin.see(label);
      return label;
    }
    const words = readHead(head);
    const operator = operatorNamed(words.name);
    if (operator.kind === 'join' && inputs > operator.inputs) throw indentationLost(line);
    if (missingInputs(operator, inputs, details)) {
      note(branch, `${words.name} lacks ${inputs === 0 && operator.inputs > 1 ? 'its inputs' : 'an input'}`);
    }
    if (inputs > 1 && ONE_INPUT.has(operator.kind)) damage ??= lostAbove((branch.children[0] as Branch).line);
    const node = operatorNode(branch, words, operator, children);
    origin.see(node, operator);
    return node;
  }

  const root = underOneRoot(roots.map(read) as [PlanNode, ...PlanNode[]]);
  const cut = damage ?? incomplete ?? gap;
  return {
    root,
    notes,
    ...readFooter(notes),
    ...origin.conclude(roots[0].head, notes),
    ...(cut && { incomplete: cut }),
  };
}

/** A statement that rules rewrite has a plan for each action. */
function underOneRoot(roots: [PlanNode, ...PlanNode[]]): PlanNode {
  const [first] = roots;
  if (roots.length === 1) return first;
  return { kind: 'set-operation', operator: 'Statements', line: first.line, head: '', details: [], children: roots };
}
