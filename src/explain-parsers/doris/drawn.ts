import { briefFacts, fragmentConditions } from '../fragments/details.js';
import { readHeader } from '../fragments/header.js';
import { fragmentRule } from '../fragments/operators.js';
import { type Fragment, stitch } from '../fragments/stitch.js';
import type { PlanText } from '../plan-text.js';
import { type Layout, noOperators, opensWith, type Printed, type PrintedPlan, readIndented } from '../printed-tree.js';
import type { ParsedPlan, PlanReader } from '../reader.js';
import { assemble } from '../roles.js';
import { DORIS_GRAPH, DORIS_TREE } from './boundaries.js';
import { readBoxes } from './boxes.js';

const TITLE = /^(?:\[[\d, ]*\]:)?\[(?:[\d, [\]]+: )?(?<name>[^(\]]*)/;

/** The name in `[7: VHASH JOIN]`, which a TREE plan prints after `[7]:`. */
function nameOf(head: string): string {
  return TITLE.exec(head)?.groups?.name?.trimEnd() ?? '';
}

const TREE_LAYOUT: Layout = { lead: /\s*-*(?=\[[\d, ]*\]:\[)/y, nameOf };
const TREE_LINE_BREAK = '||';

function readTree(text: PlanText): PrintedPlan {
  const plan = readIndented(text, TREE_LAYOUT);
  const pending = [plan.root];
  for (const node of pending) {
    addDetails(node);
    for (const child of node.children) pending.push(child);
  }
  return plan;
}

/** A TREE plan has an operator's details on the operator's own line. */
function addDetails({ head, details }: Printed): void {
  for (let from = head.indexOf(TREE_LINE_BREAK); from >= 0; ) {
    const start = from + TREE_LINE_BREAK.length;
    from = head.indexOf(TREE_LINE_BREAK, start);
    const detail = head.slice(start, from < 0 ? undefined : from).trim();
    if (detail) details.push(detail);
  }
}

function isSink(node: Printed): boolean {
  return node.operator.endsWith('Sink');
}

/** These forms draw a shared fragment again under each reader. Cut at its sinks, the tree is stitched as any other. */
function restitch(text: PlanText, drawn: PrintedPlan): ParsedPlan {
  const notes = [...drawn.notes];
  const fragments: Fragment[] = isSink(drawn.root) ? [] : [{ root: drawn.root, sends: [] }];
  const sinks = new Set<string>();
  const pending = [drawn.root];
  for (const node of pending) {
    const { children } = node;
    const inputs = children.some(isSink) ? children.filter((child) => !isSink(child)) : children;
    if (isSink(node)) {
      const identity = `${node.head}\n${node.details.join('\n')}`;
      if (sinks.has(identity)) continue;
      sinks.add(identity);
      const header = node.details.map((text) => ({ line: node.line, text }));
      fragments.push(readHeader(header, inputs[0], notes));
      for (const root of inputs.slice(1)) fragments.push({ root, sends: [] });
    } else node.children = inputs;
    for (const child of children) pending.push(child);
  }
  const plan = stitch(fragments, notes);
  if (!plan) throw noOperators(text);
  return assemble({ ...plan, gap: drawn.gap ?? plan.gap }, fragmentRule, ['doris']);
}

export const dorisTreeReader: PlanReader = {
  boundaries: [DORIS_TREE],
  recognises: (text) => opensWith(text, /^\s*\[[\d, ]*\]:\[/),
  read: (text) => restitch(text, readTree(text)),
  facts: briefFacts,
  conditions: fragmentConditions,
};

export const dorisGraphReader: PlanReader = {
  boundaries: [DORIS_GRAPH],
  recognises: (text) => opensWith(text, /│\[Fragment: \d/),
  read: (text) => restitch(text, readBoxes(text, nameOf)),
  facts: briefFacts,
  conditions: fragmentConditions,
};
