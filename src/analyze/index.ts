import { compactTree } from '../diff/compact-tree.js';
import { loadPlan } from '../load/index.js';
import { findingsOf } from './findings.js';
import type { AnalyzeInput, AnalyzeResult } from './types.js';

/** One plan as a compact tree, and what is likely to make it slow. */
export function analyze(input: AnalyzeInput): AnalyzeResult {
  const loaded = loadPlan(input);
  const { dialect, view, warnings, incomplete } = loaded;
  return {
    dialect: dialect.name,
    tree: compactTree(view).map(({ row }) => row),
    findings: findingsOf(loaded),
    warnings,
    ...(incomplete && { incomplete }),
  };
}
