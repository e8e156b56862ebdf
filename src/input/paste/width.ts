import { eastAsianWidth } from 'get-east-asian-width';

const MAYBE_WIDE = /[\u1100-\uffff]/;

/** The columns that a terminal gives a line. */
export function widthOf(line: string): number {
  if (!MAYBE_WIDE.test(line)) return line.length;
  let width = 0;
  for (const character of line) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}
