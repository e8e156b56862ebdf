import type { AnalyzeResult } from '../../analyze/types.js';
import { groupBy, unique } from '../../collections.js';
import type { ComparedRow, DiffResult } from '../../diff/types.js';
import { placeIn } from '../../problems/places.js';
import type { SourceFiles } from '../../source-file.js';
import type { Drawing, DrawnPlan, DrawnRow } from '../types.js';

export function comparedDrawing({ trees }: Pick<DiffResult, 'trees'>, sources: SourceFiles): Drawing | undefined {
  if (!trees) return undefined;
  const plan = (input: 'before' | 'after', rows: readonly ComparedRow[]): DrawnPlan => ({
    file: placeIn(sources, input).file,
    rows: rows.map(({ changes: _, ...row }) => ({ ...row, tags: [] })),
  });
  return {
    before: trees.before && plan('before', trees.before),
    after: plan('after', trees.after),
    aligned: trees.aligned,
  };
}

export function singleDrawing(
  { tree, findings }: Pick<AnalyzeResult, 'tree' | 'findings'>,
  sources: SourceFiles,
): Drawing {
  const findingsAt = groupBy(findings, ({ operators }) => operators[0]);
  const codesAt = (id: number): string[] => findingsAt.get(id)?.map(({ code }) => code) ?? [];
  const rows = tree.map((row): DrawnRow => ({ ...row, status: 'same', tags: unique(row.operators.flatMap(codesAt)) }));
  return { after: { file: placeIn(sources, 'plan').file, rows }, aligned: rows.map((_, after) => ({ after })) };
}
