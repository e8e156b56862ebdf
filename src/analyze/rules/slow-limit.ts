import type { SuggestedChange } from '../../pin/suggest.js';
import { type Leaf, leavesUnder, type Part } from '../../plan/skeleton.js';
import type { PlanNode } from '../../plan/types.js';
import type { PlanView } from '../../plan/view.js';
import { nodesOf } from '../../plan/walk.js';
import { count, counted } from '../../words.js';
import { type FindingRule, type Observation, severityOf } from '../rule.js';
import { rowsRead } from '../sizes.js';
import type { Survey } from '../survey.js';

const thresholds = { rowsWalked: 10_000, timesTheResult: 100 };

/** The least that PostgreSQL's cost of an index scan charges for a row, by default. The cost so bounds the table's rows. */
const COST_OF_A_ROW = 0.015;
/** Reading the whole table in its own order beats a walk through this share of that bound. */
const SHARE_THAT_PAYS = 0.25;
/** Joining and sorting a row that matches is taken to cost as much as walking past this many. */
const WALKED_A_MATCH = 8;

export const slowLimit: FindingRule = {
  summary: 'ORDER BY with LIMIT walks an index in order, and finds its rows only far into it.',
  thresholds,
  check: (survey) =>
    survey.parts.flatMap((part) => {
      const limit = part.above.findLast(({ kind }) => kind === 'limit');
      const leaf = limit && drivingLeaf(part, limit);
      return (limit && leaf && observed(limit, part, leaf, survey)) ?? [];
    }),
};

/** The scan whose order the limit's rows come in, if nothing between them has to read all its input first. */
function drivingLeaf(part: Part, limit?: PlanNode): Leaf | undefined {
  const between = part.above.slice(limit ? part.above.indexOf(limit) + 1 : 0);
  const blocks = (node: PlanNode): boolean =>
    node.operator === 'Sort' || node.kind === 'limit' || (node.kind === 'aggregate' && node.method !== 'sorted');
  if (between.some(blocks) || part.kind === 'fork') return undefined;
  if (part.kind === 'join') return part.node.method === 'hash' ? undefined : drivingLeaf(part.inputs[0]);
  return part.scans.length > 0 && part.scans.every(({ method }) => method.startsWith('index')) ? part : undefined;
}

function observed(limit: PlanNode, part: Part, leaf: Leaf, survey: Survey): Observation | undefined {
  const { view, nameOf, subtreeMs } = survey;
  const { actualRows: returned, loops: runs = 1 } = view.facts(limit);
  const read = rowsRead(leaf.scans, view);
  const walked = read / Math.max(1, runs);
  // With an OFFSET or an aggregate, the rows that the limit does not return were not discarded by a filter.
  const matched = view.facts(part.node).actualRows ?? 0;
  if (returned === undefined || read < thresholds.rowsWalked) return undefined;
  if (walked < Math.max(1, matched) * thresholds.timesTheResult) return undefined;
  const mostRows = (view.facts(leaf.node).cost ?? Number.POSITIVE_INFINITY) / COST_OF_A_ROW;
  const matches = view.facts(part.node).estimatedRows ?? walked;
  const pays = runs === 1 && walked >= mostRows * SHARE_THAT_PAYS && walked >= matches * WALKED_A_MATCH;
  return {
    severity: severityOf(read, thresholds.rowsWalked),
    nodes: [leaf.node, limit],
    ms: subtreeMs(limit),
    rows: read,
    explains: nodesOf(limit),
    message: `To return ${counted(returned, 'row')} in order, the plan walks ${leaf.scans[0]?.indexes[0]} through ${count(walked)} rows of ${nameOf(leaf)}: those that match lie far into that order.`,
    advice:
      "Filter first and sort what is left, or create an index that has the filter's columns and then those of the order.",
    ...(pays && { wishes: unordered(part, view) }),
  };
}

/** Where the order is that of a join key, an index of the other table can supply it as well. */
function unordered(part: Part, view: PlanView): SuggestedChange[] {
  const tables = leavesUnder(view.skeleton, part).filter(({ scans }) => scans.length > 0);
  return tables.map((leaf) => ({ kind: 'no-index-scan', leaf }));
}
