import { mapLines } from '../source.js';
import type { PasteStage } from './stage.js';

/** What a grid, a pager or a log writes in place of the escape character, if anything. */
const ESCAPE = String.raw`(?:[ ?␛←\ufffd]|\^\[|ESC|\\(?:u001[bB]|x1[bB]|033|e))?`;
const CODE = new RegExp(String.raw`${ESCAPE}\[\d{1,3}(?:;\d{1,3}){0,5}m`, 'g');
const RESET = '[0m';

/** StarRocks colours every line of EXPLAIN ANALYZE, and a copy keeps all of each code but its first character. */
export const colourCodes: PasteStage = {
  shows: (sample) => sample.lines.filter((line) => line.includes(RESET)).length > 2,
  undo: (source) => mapLines(source, (line) => line.replace(CODE, '')),
};
