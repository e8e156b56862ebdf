import { HintcheckError } from '../errors.js';
import { type HintedCase, omitEach, prune } from './ablation.js';
import { asExecuted } from './as-executed.js';
import { capture } from './capture.js';
import { type Explainer, overridingRow } from './explainer.js';
import { queryIn } from './query.js';
import { type Server, withServer } from './server.js';
import { analyzeCommand, measure } from './timing.js';
import type { CaseResult, RunInput, RunResult } from './types.js';
import { verifyCapture, WORST_FIRST } from './verify-capture.js';

interface PlannedCase {
  readonly result: CaseResult;
  /** The plans that pruning must keep. Empty where leaving hints out can show nothing. */
  readonly targets: readonly HintedCase[];
}

/** Asks a live server for a statement's plans without and with its hints, and judges each hint. */
export function run(input: RunInput): Promise<RunResult> {
  return withServer({ ...input, runHintSubqueries: input.runHintSubqueries || input.analyze }, async (server) => {
    const { sql, line, fileName = 'query.sql' } = input;
    const query = queryIn(sql, server.dialect, line, server.optionNames);
    const advice = input.advice ?? query.advice;
    const explainers: Explainer[] = [];
    for (const parameters of input.cases?.length ? input.cases : [undefined])
      explainers.push(await asExecuted({ server, query, parameters, advice }));
    if (query.hints.length === 0 && !advice?.trim() && !explainers.some(({ stored }) => stored?.length))
      throw new HintcheckError('no-hints', whyNoHints(server), { input: 'sql' });
    const command = input.analyze ? analyzeCommand(query, server.dialect) : undefined;

    const planned: PlannedCase[] = [];
    for (const explainer of explainers) planned.push(await planCase(explainer, command, input));
    const cases = planned.map(({ result }) => result);
    // Where no hint is read, every one would seem needless.
    const isOff = (query.hints.length > 0 && server.switches.hintsOff) || (advice && server.switches.adviceOff);
    const canOmit = !isOff && planned.every(({ targets }) => targets.length > 0);
    const targets = planned.flatMap(({ targets }) => targets);
    const { engineVersion } = server.identity;
    return {
      ...cases.reduce((worst, result) => (rankOf(result) < rankOf(worst) ? result : worst)),
      ...(engineVersion && { engineVersion }),
      ...(explainers[0]?.generic && { generic: true }),
      ...(cases.length > 1 && { cases }),
      ...(input.each && canOmit && { each: await omitEach(query, targets) }),
      ...(input.prune && canOmit && { pruned: await prune(sql, fileName, query, targets) }),
    };
  });
}

async function planCase(explainer: Explainer, command: string | undefined, input: RunInput): Promise<PlannedCase> {
  const planned = await capture(explainer);
  const { rejected, unplanned, genericPlans } = planned;
  const hasPlans = !rejected && !unplanned;
  const measured =
    command && hasPlans ? await measure({ ...explainer, command, generic: false }, input.runs) : undefined;
  const { before, after } = measured ?? planned;
  const verified = verifyCapture({ ...planned, before, after }, input);
  const result = { ...verified, plans: { before, after }, ...(measured && { timing: measured.timing }) };
  if (!hasPlans || genericPlans?.rejected || overridingRow(explainer)) return { result, targets: [] };
  const custom = { explainer, plan: planned.after, reports: verified.hints };
  const generic = genericPlans && { ...custom, explainer: { ...explainer, generic: true }, plan: genericPlans.after };
  return { result, targets: generic ? [custom, generic] : [custom] };
}

function rankOf({ hints }: CaseResult): number {
  const verdicts = new Set(hints.map(({ verdict }) => verdict));
  return WORST_FIRST.findIndex((verdict) => verdicts.has(verdict));
}

function whyNoHints({ dialect, switches }: Server): string {
  const table = switches.hintTable
    ? ', and no row of the hint table matches it'
    : ', and this connection does not read the hint table';
  const advice = dialect.server.advice && !switches.adviceOff ? '; plan advice goes in --advice' : '';
  return `the statement has no hint to verify${dialect.server.hintTable ? table : ''}${advice}`;
}
