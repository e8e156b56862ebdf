import { compactTree } from '../diff/compact-tree.js';
import { withPartitions } from '../diff/row-facts.js';
import { loadPlan } from '../load/index.js';
import { findingsOf } from './findings.js';
import { takesTime, timeSpent } from './time-spent.js';
import type { AnalyzeInput, AnalyzeResult } from './types.js';

/** One plan as a compact tree, and what is likely to make it slow. */
export function analyze(input: AnalyzeInput): AnalyzeResult {
  const loaded = loadPlan(input);
  const { dialect, view, warnings, incomplete } = loaded;
  const tree = compactTree(view, takesTime(view)).map(({ row, part }) =>
    input.trees ? withPartitions(view, row, part) : row,
  );
  const time = timeSpent(view.plan, tree);
  return {
    dialect: dialect.name,
    tree,
    ...(time && { time }),
    findings: findingsOf(loaded),
    warnings,
    ...(incomplete && { incomplete }),
  };
}
