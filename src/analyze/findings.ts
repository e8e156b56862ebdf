import { concat, unique } from '../collections.js';
import { hintSuggester } from '../pin/suggest.js';
import { count } from '../words.js';
import type { Observation } from './rule.js';
import { FINDING_CODES, FINDING_RULES } from './rules/index.js';
import { type AnalyzedPlan, surveyOf } from './survey.js';
import type { Finding, Severity } from './types.js';

const RANKS: Readonly<Record<Severity, number>> = { high: 0, medium: 1, low: 2 };
/** The last one stands for the rest, as when thousands of branches share a fault. */
const MOST_FINDINGS_OF_A_RULE = 10;

/** What is wrong with a plan, the gravest first. */
export function findingsOf(subject: AnalyzedPlan): Finding[] {
  const survey = surveyOf(subject);
  const suggest = hintSuggester(subject.dialect, subject.view);
  return concat(
    FINDING_CODES.map((code) =>
      capped(FINDING_RULES[code].check(survey)).map((observation) => ({ code, ...observation })),
    ),
  )
    .sort(byGravity)
    .map(({ code, severity, lines, message, advice, wish }) => {
      const hint = wish && suggest(wish);
      return { code, severity, line: lines[0], lines: unique(lines), message, advice, ...(hint && { hint }) };
    });
}

function byGravity(one: Observation, other: Observation): number {
  return (
    RANKS[one.severity] - RANKS[other.severity] || (other.rows ?? 0) - (one.rows ?? 0) || one.lines[0] - other.lines[0]
  );
}

function capped(observations: readonly Observation[]): readonly Observation[] {
  if (observations.length <= MOST_FINDINGS_OF_A_RULE) return observations;
  const ranked = observations.toSorted(byGravity);
  const [last, ...rest] = ranked.slice(MOST_FINDINGS_OF_A_RULE - 1) as [Observation, ...Observation[]];
  const lines: Observation['lines'] = [...last.lines, ...rest.map(({ lines }) => lines[0])];
  const message = `${last.message} The plan has ${count(rest.length)} more like it.`;
  return [...ranked.slice(0, MOST_FINDINGS_OF_A_RULE - 1), { ...last, lines, message }];
}
