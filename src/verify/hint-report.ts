import { unique } from '../collections.js';
import { reportOf, summaryOf } from '../hints/report.js';
import type { Evidence, HintReport } from '../results.js';
import type { Outcome } from './outcome.js';
import type { Ruling, Trial } from './verdict.js';

export function hintReport(trial: Trial, ruling: Ruling): HintReport {
  const { hint, position, logged } = trial;
  const { verdict, cause, fix } = ruling;
  return reportOf({
    text: hint.text,
    verdict,
    summary: cause ? summaryOf(cause) : passSummary(trial, ruling),
    cause,
    // Edits count from the start of the SQL text, which a caller has only where it gave one.
    fix: fix && (position?.input === 'sql' ? fix : { ...fix, edits: [], safe: false }),
    evidence: [...evidenceOf('after', trial.after), ...evidenceOf('before', trial.before)],
    engineSays: logged?.status,
    position,
  });
}

function passSummary({ before, after }: Trial, { verdict }: Ruling): string {
  const shows = after?.shows ?? '';
  if (verdict === 'redundant') return `${shows}, before the hint as well`;
  return verdict === 'effective' && before?.shows && before.shows !== shows ? `${before.shows} → ${shows}` : shows;
}

function evidenceOf(input: Evidence['input'], outcome: Outcome | undefined): Evidence[] {
  if (!outcome || outcome.nodes.length === 0) return [];
  const message = outcome.shows ?? outcome.nodes[0]?.operator ?? '';
  return [{ input, message, lines: unique(outcome.nodes.map(({ line }) => line)) }];
}
