import { dialectsOfSql } from '../dialects/detect.js';
import { dialectFor } from '../dialects/index.js';
import { HintcheckError } from '../errors.js';
import type { Engines } from '../plan/types.js';
import { DIALECT_NAMES, type DialectName } from '../plan/types.js';
import { listed } from '../words.js';
import type { ExplainOutput } from './captures.js';

/** The engines that the plans and the hints leave possible, likeliest first. */
export function possibleEngines(
  sources: readonly ExplainOutput[],
  hintText: string,
  given: DialectName | undefined,
): Engines {
  if (given) dialectFor(given);
  let possible: readonly DialectName[] = given ? [given] : DIALECT_NAMES;
  for (const { printedBy, input } of sources) {
    const left = printedBy?.filter((name) => possible.includes(name)) ?? possible;
    if (left.length === 0) throw mismatch(input, printedBy ?? [], possible, given);
    possible = left;
  }
  if (given) return [given];
  const written = dialectsOfSql(hintText).filter((name) => possible.includes(name));
  const candidates = (written.length > 0 ? written : possible) as Engines;
  // The other engines leave a mark in every real plan, so a plan without one is not theirs.
  const unmarked = sources.some(({ plan }) => plan) && candidates.find((name) => dialectFor(name).printsUnmarkedPlans);
  return unmarked ? [unmarked] : candidates;
}

/** The engine that takes plan advice, where it is one of the possible ones. */
export function takingAdvice(engines: Engines): Engines {
  return [engines.find((name) => dialectFor(name).advice) ?? engines[0]];
}

function labels(names: readonly DialectName[]): string {
  return listed(
    names.map((name) => dialectFor(name).label),
    'or',
  );
}

function mismatch(
  input: ExplainOutput['input'],
  found: readonly DialectName[],
  expected: readonly DialectName[],
  given?: DialectName,
): HintcheckError {
  const contrast = given ? `the dialect is ${given}` : `the other one is from ${labels(expected.slice(0, 1))}`;
  return new HintcheckError('engine-mismatch', `this plan is from ${labels(found.slice(0, 1))}, but ${contrast}`, {
    input,
  });
}

/** The first engine's result, provided that the others' would say the same. */
export function whereEnginesAgree<T>(
  engines: Engines,
  run: (name: DialectName) => T,
  gistOf: (result: T) => string,
): T {
  const [first, ...others] = engines;
  const result = run(first);
  if (others.every((name) => gistOf(run(name)) === gistOf(result))) return result;
  throw new HintcheckError(
    'ambiguous-dialect',
    `this could be ${labels(engines)}, and the answer depends on which: pass --dialect`,
  );
}
