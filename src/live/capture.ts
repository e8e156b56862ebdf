import { HintcheckError } from '../errors.js';
import type { Hint } from '../hints/hint.js';
import { type Explainer, explain, explainUnhinted, optionalHints, type TimedPlan } from './explainer.js';
import type { Culprit, LiveCapture } from './types.js';

/** Plans a statement with and without its hints. An error that comes only with them is theirs. */
export async function capture(explainer: Explainer): Promise<LiveCapture> {
  const { server, query, advice } = explainer;
  const after = await explain(explainer);
  const isHinted = optionalHints(query).length > 0 || advice !== undefined;
  const before = isHinted ? await explainUnhinted(explainer) : after;
  if (before.error) throw sqlError(before.error.message, after, explainer);
  return {
    ...server.identity,
    sql: query.sql,
    advice,
    before: before.text,
    after: after.text,
    rejected: after.error !== undefined,
    culprits: after.error ? await culpritsOf(explainer) : [],
    warnings: query.warnings,
  };
}

function sqlError(message: string, { error: hinted }: TimedPlan, explainer: Explainer): HintcheckError {
  const lead = hinted ? 'the server rejects the statement' : 'without its hints, the server rejects the statement';
  const remarks = suspicionsOf(explainer).map((suspicion) => ` (${suspicion})`);
  const line = hinted?.message === message ? hinted.line : undefined;
  return new HintcheckError('sql-error', `${lead}: ${message}${remarks.join('')}`, { input: 'sql', line });
}

function suspicionsOf({ server, query: { tokens, warnings }, parameters }: Explainer): string[] {
  const placeholder = parameters ? undefined : tokens.find(({ type }) => type === 'parameter');
  return [
    ...warnings.slice(0, 1).map(({ line, message }) => `line ${line}: ${message}`),
    ...(placeholder
      ? [`if ${placeholder.text} is a placeholder, give it a value with ${server.optionNames.parameters}`]
      : []),
  ];
}

/** Puts the hints back one by one, so that it also finds two bad ones, and one that is bad only beside another. */
async function culpritsOf(explainer: Explainer): Promise<Culprit[]> {
  const { query } = explainer;
  const hints = optionalHints(query);
  const culprits = new Map<Hint, Culprit>();
  for (const [at, hint] of hints.entries()) {
    const answer = await explain({ ...explainer, advice: undefined }, [...culprits.keys(), ...hints.slice(at + 1)]);
    if (answer.error) culprits.set(hint, { index: query.hints.indexOf(hint), after: answer.text });
  }
  return [...culprits.values()];
}
