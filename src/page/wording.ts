import { PASS_SCHEMA } from '../hints/naming.js';

/** Messages ask for flags, and the page has boxes and menus instead. */
const IN_PLACE_OF_FLAGS = [
  ['pass --dialect', 'choose the engine above'],
  ['pass --engine-version', "give the engine's version above"],
  ['pass --sql', 'paste the SQL'],
  [PASS_SCHEMA, 'paste their CREATE statements before the SQL'],
] as const;

export function inPageWords(message: string): string {
  return IN_PLACE_OF_FLAGS.reduce((text, [flag, words]) => text.replace(flag, words), message);
}
