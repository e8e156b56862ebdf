import { mapLines, type NumberedLines } from '../source.js';
import type { PasteStage } from './stage.js';

/** A comment in SQL or in code, the service's name in Docker Compose, and the time in a CI log. */
const PREFIXES = [
  /^ *--(?: |$)/,
  /^ *(?:#|\/\/|\*)(?: |$)/,
  /^[A-Za-z][\w.-]{0,60} +\|(?: |$)/,
  /^\d{4}-\d\d-\d\dT[\d:.]+Z(?: |$)/,
];

/** It has to stand on every line: a plan in a comment beside one that is not is an old one. */
function prefixOf({ lines }: NumberedLines): RegExp | undefined {
  return PREFIXES.find((prefix) => lines.every((line) => line.trim() === '' || prefix.test(line)));
}

export const linePrefixes: PasteStage = {
  shows: (sample) => prefixOf(sample) !== undefined,
  undo(source) {
    const prefix = prefixOf(source);
    return prefix ? mapLines(source, (line) => line.replace(prefix, '')) : source;
  },
};
