import type { PairLocated, TreeRow } from '../../diff/types.js';
import type { InputName } from '../../errors.js';
import type { Located } from '../../plan/view.js';
import { placesIn } from '../../problems/places.js';
import type { AnyHint } from '../../results.js';
import type { SourceFiles } from '../../source-file.js';
import type { EntryMark } from '../types.js';

const ARGUMENTS = /\(.*/s;
const QUOTED = /"[^"]+"/g;
const PUNCTUATION = /[\s(){},"]+/;

export function marksIn(sources: SourceFiles, input: InputName, { lines, operators }: Located): EntryMark[] {
  return placesIn(sources, input, lines).map((place, index) => ({ ...place, operator: operators[index] }));
}

export function pairMarks({ lines, operators }: PairLocated, sources: SourceFiles): EntryMark[] {
  return (['before', 'after'] as const).flatMap((side) =>
    marksIn(sources, side, { lines: lines[side], operators: operators[side] }),
  );
}

/** A hint that was never judged on the plan has no evidence. A reader still wants to see the tables that it speaks of. */
export function marksOfNames(
  { text, summary, fix }: AnyHint,
  rows: readonly TreeRow[],
  sources: SourceFiles,
): EntryMark[] {
  const lists = [text, fix?.text].flatMap((hint) => hint?.match(ARGUMENTS) ?? []);
  const names = new Set([...lists, ...(summary.match(QUOTED) ?? [])].flatMap((list) => list.split(PUNCTUATION)));
  return rows
    .filter(({ relation }) => relation !== undefined && names.has(relation))
    .flatMap(({ lines, operators }) => marksIn(sources, 'after', { lines: lines.slice(0, 1), operators }));
}
