import type { Plan, PlanNode } from '../../plan/types.js';
import { isAttached } from '../../plan/walk.js';
import type { ParsedPlan } from '../reader.js';
import { indentationLost, missingInputs } from './damage.js';
import { readHead } from './head.js';
import { labelNode, operatorNode } from './nodes.js';
import { operatorNamed } from './operators.js';
import { Origin } from './origin.js';
import type { Branch, PlanOutline } from './outline.js';

/** Gives each branch of an outline its meaning. */
export function readOutline({ roots, notes, incomplete }: PlanOutline): ParsedPlan {
  const origin = new Origin();
  let gap: Plan['incomplete'];

  function read(branch: Branch): PlanNode {
    const children: PlanNode[] = [];
    let inputs = 0;
    for (const below of branch.children) {
      const child = read(below);
      children.push(child);
      if (!isAttached(child)) inputs++;
    }
    const { line, head, details } = branch;
    if (branch.isLabel) {
      const label = labelNode(branch, children);
      if (inputs === 0) gap ??= { line, reason: `${label.operator} has no plan under it` };
      origin.see(label);
      return label;
    }
    const words = readHead(head);
    const operator = operatorNamed(words.name);
    if (operator.kind === 'join' && inputs > operator.inputs) throw indentationLost(line);
    if (missingInputs(operator, inputs, details)) {
      gap ??= {
        line,
        reason: `${words.name} lacks ${inputs === 0 && operator.inputs > 1 ? 'its inputs' : 'an input'}`,
      };
    }
    const node = operatorNode(branch, words, operator, children);
    origin.see(node, operator);
    return node;
  }

  const root = underOneRoot(roots.map(read) as [PlanNode, ...PlanNode[]]);
  const cut = incomplete ?? gap;
  return { root, notes, ...origin.conclude(roots[0].head, notes), ...(cut && { incomplete: cut }) };
}

/** A statement that rules rewrite has a plan for each action. */
function underOneRoot(roots: [PlanNode, ...PlanNode[]]): PlanNode {
  const [first] = roots;
  if (roots.length === 1) return first;
  return { kind: 'set-operation', operator: 'Statements', line: first.line, head: '', details: [], children: roots };
}
