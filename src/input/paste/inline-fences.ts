import { type NumberedLines, numberAt, SourceBuilder } from '../source.js';
import type { PasteStage } from './stage.js';

const FENCE = '```';
const FENCE_ALONE = /^\s*`{3,} ?[a-z+-]*$/;

function sharesLineWithFence(line: string): boolean {
  return line.includes(FENCE) && !FENCE_ALONE.test(line.trimEnd());
}

function separateFences(source: NumberedLines): NumberedLines {
  const result = new SourceBuilder();
  source.lines.forEach((line, at) => {
    const [first = '', ...rest] = sharesLineWithFence(line) ? line.split(FENCE, 3) : [line];
    result.add(first, numberAt(source, at));
    for (const part of rest) {
      result.add(FENCE, numberAt(source, at));
      result.add(part, numberAt(source, at));
    }
  });
  return result;
}

/** Chat tools let a code fence share a line with the text inside it. */
export const inlineFences: PasteStage = {
  shows: (sample) => sample.lines.some(sharesLineWithFence),
  undo: separateFences,
};
