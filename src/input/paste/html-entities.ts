import { mapLines } from '../source.js';
import type { PasteStage } from './stage.js';

const CHARACTERS: Readonly<Record<string, string>> = { gt: '>', lt: '<', amp: '&', quot: '"', '#39': "'", nbsp: ' ' };
const ENTITY = new RegExp(`&(${Object.keys(CHARACTERS).join('|')});`, 'g');
/** Only at the start of a line is an entity sure not to be the query's own text. */
const ESCAPED_LAYOUT = /^ *(?:-&gt;|&nbsp;)/;

/** Ticket systems and mail archives export a plan as it stands in their HTML. */
export const htmlEntities: PasteStage = {
  shows: (sample) => sample.lines.some((line) => ESCAPED_LAYOUT.test(line)),
  undo: (source) => mapLines(source, (line) => line.replace(ENTITY, (entity, name) => CHARACTERS[name] ?? entity)),
};
