import { madeUpPiece } from '../assembly.js';
import { BUILDER_METHOD, HINT_SIGN } from '../markers.js';
import type { HostCall } from './calls.js';
import type { ValueMaker } from './scope.js';
import { textOfParts } from './text.js';

/** Makes a hint comment of each hint that a query builder is given bare. */
export function noteBuilderHints(call: HostCall, make: ValueMaker): void {
  const { name, callee, args } = call;
  if (!BUILDER_METHOD.test(name) && callee !== 'hints.New') return;
  const given = args.flatMap((value) => value?.items ?? value ?? []);
  if (given.some(({ parts }) => /^(?:oracle|mssql|sqlite)$/.test(textOfParts(parts)))) return;
  // Hibernate puts a comment's text between `/*` and `*/`, so there a hint brings its own plus.
  const isComment = /^(?:setHint|setComment|QueryHint)$/.test(name);
  for (const value of given) {
    const text = textOfParts(value.parts);
    if (HINT_SIGN.test(text) || !(isComment ? /^\+/ : /^\s*(?:HINT\s+)?(?!WITH\b)\w+\s*(?:\(|\{\{)/i).test(text))
      continue;
    const opening = isComment ? '/*' : /^HINT\s/i.test(text) ? '/*+' : '/*+ ';
    make([madeUpPiece(opening, call), ...value.parts, madeUpPiece(' */', call)], [value]);
  }
}
