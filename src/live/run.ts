import { HintcheckError } from '../errors.js';
import type { Verdict } from '../results.js';
import { type HintedCase, omitEach, prune } from './ablation.js';
import { capture } from './capture.js';
import type { Explainer } from './explainer.js';
import { queryIn } from './query.js';
import { withServer } from './server.js';
import { analyzeCommand, measure } from './timing.js';
import type { CaseResult, RunInput, RunResult } from './types.js';
import { verifyCapture } from './verify-capture.js';

const WORST_FIRST: readonly Verdict[] = ['invalid', 'ignored', 'unverifiable', 'effective', 'satisfied', 'redundant'];

interface PlannedCase extends HintedCase {
  readonly result: CaseResult;
  readonly rejected: boolean;
}

/** Asks a live server for a statement's plans without and with its hints, and judges each hint. */
export function run(input: RunInput): Promise<RunResult> {
  return withServer(input, async (server) => {
    const { sql, line, fileName = 'query.sql' } = input;
    const query = queryIn(sql, server.dialect, line, server.optionNames);
    const advice = input.advice ?? query.advice;
    if (query.hints.length === 0 && !advice?.trim())
      throw new HintcheckError('no-hints', 'the statement has no hint to verify; plan advice goes in --advice', {
        input: 'sql',
      });
    const command = input.analyze ? analyzeCommand(query, server.dialect) : undefined;

    const planned: PlannedCase[] = [];
    for (const parameters of input.cases?.length ? input.cases : [undefined])
      planned.push(await planCase({ server, query, parameters, advice }, command, input));
    const cases = planned.map(({ result }) => result);
    // Where no hint is read, every one would seem needless.
    const isOff = (query.hints.length > 0 && server.switches.hintsOff) || (advice && server.switches.adviceOff);
    const canOmit = !isOff && !planned.some(({ rejected }) => rejected);
    const { engineVersion } = server.identity;
    return {
      ...cases.reduce((worst, result) => (rankOf(result) < rankOf(worst) ? result : worst)),
      ...(engineVersion && { engineVersion }),
      ...(cases.length > 1 && { cases }),
      ...(input.each && canOmit && { each: await omitEach(query, planned) }),
      ...(input.prune && canOmit && { pruned: await prune(sql, fileName, query, planned) }),
    };
  });
}

async function planCase(explainer: Explainer, command: string | undefined, input: RunInput): Promise<PlannedCase> {
  const planned = await capture(explainer);
  const { rejected } = planned;
  const measured = command && !rejected ? await measure({ ...explainer, command }, input.runs) : undefined;
  const { before, after } = measured ?? planned;
  const verified = verifyCapture({ ...planned, before, after }, input);
  const result = { ...verified, plans: { before, after }, ...(measured && { timing: measured.timing }) };
  return { explainer, plan: planned.after, reports: verified.hints, result, rejected };
}

function rankOf({ hints }: CaseResult): number {
  const verdicts = new Set(hints.map(({ verdict }) => verdict));
  return WORST_FIRST.findIndex((verdict) => verdicts.has(verdict));
}
