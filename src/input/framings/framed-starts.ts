import { BARS } from '../cells.js';
import { COLUMN } from '../landmarks.js';

/** How a framed result, a JSON or YAML plan, or a report without its first line begins. */
export const FRAMED_STARTS: RegExp = new RegExp(
  `^(?:[${BARS}]? *${COLUMN}|"?\\[ *[+↵]?$|\\[? ?\\{ *(?:$|"Plan")|"?- Plan:|"?1"?[\\t,]"?[A-Z-]|used hint:)`,
);
