import type { NumberedLines } from '../source.js';

export interface PasteStage {
  /** Decides from a sample, so that clean text is never walked. */
  shows(sample: NumberedLines): boolean;
  undo(source: NumberedLines): NumberedLines;
}
