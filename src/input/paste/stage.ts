import type { Source } from '../source.js';

export interface PasteStage {
  /** Decides from a sample, so that clean text is never walked. */
  shows(sample: Source): boolean;
  undo(source: Source): Source;
}
