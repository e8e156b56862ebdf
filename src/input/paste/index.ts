import { sliceOf } from '../../explain-parsers/plan-text.js';
import type { NumberedLines } from '../source.js';
import { colourCodes } from './colour-codes.js';
import { htmlEntities } from './html-entities.js';
import { inlineFences } from './inline-fences.js';
import { linePrefixes } from './line-prefixes.js';
import { mailQuotes } from './mail-quotes.js';
import { psqlWrapping } from './psql-wrapping.js';
import type { PasteStage } from './stage.js';
import { tabs } from './tabs.js';
import { terminalWrapping } from './terminal-wrapping.js';

/** Outermost first. */
const STAGES: readonly PasteStage[] = [
  htmlEntities,
  linePrefixes,
  mailQuotes,
  inlineFences,
  colourCodes,
  tabs,
  psqlWrapping,
  terminalWrapping,
];

const SAMPLE_LINES = 400;

/** Undoes what happened to the text as a whole, whichever client printed it. */
export function undoPaste(pasted: NumberedLines): NumberedLines {
  return STAGES.reduce((source, stage) => (samples(source).some(stage.shows) ? stage.undo(source) : source), pasted);
}

/** Both ends of the text, since its two plans may have come by different routes. */
function samples(source: NumberedLines): NumberedLines[] {
  if (source.lines.length <= 2 * SAMPLE_LINES) return [source];
  return [sliceOf(source, 0, SAMPLE_LINES), sliceOf(source, -SAMPLE_LINES)];
}
