import type { CheckedHint, CheckedQuery, CheckSummary, Fate, Issue } from './types.js';

const CHANGED_TO: Readonly<Partial<Record<CheckedHint['verdict'], Fate>>> = {
  redundant: 'nowRedundant',
  ignored: 'nowIgnored',
  invalid: 'nowInvalid',
  unverifiable: 'nowUnverifiable',
};

const REMAINS: Readonly<Partial<Record<CheckedHint['verdict'], Fate>>> = {
  redundant: 'stillRedundant',
  ignored: 'stillFailing',
  invalid: 'stillFailing',
  unverifiable: 'stillUnverifiable',
};

/** None for a hint that is new, or in which lint alone finds no fault. */
export function fateOf({ verdict, was }: CheckedHint): Fate | undefined {
  if (was === undefined) return undefined;
  if (verdict === 'effective') return was === 'ignored' || was === 'invalid' ? 'nowEffective' : 'stillNeeded';
  if (verdict === 'satisfied') return 'stillHolding';
  return (verdict === was ? REMAINS : CHANGED_TO)[verdict];
}

export function isAccepted({ waiver }: Issue): boolean {
  return waiver?.by === 'baseline' || (waiver?.by === 'update' && waiver.as === 'accepted');
}

export function summaryOf(queries: readonly CheckedQuery[]): CheckSummary {
  const issues = queries.flatMap((query) => query.issues);
  const fates = queries.flatMap(({ hints }) => hints.map(fateOf));
  const withStatus = (wanted: CheckedQuery['status']): number =>
    queries.filter(({ status }) => status === wanted).length;
  const withFate = (wanted: Fate): number => fates.filter((fate) => fate === wanted).length;
  return {
    queries: queries.length,
    passed: withStatus('passed'),
    failed: withStatus('failed'),
    unchecked: withStatus('unchecked'),
    lintOnly: queries.filter(({ checkedBy }) => checkedBy === 'lint').length,
    accepted: issues.filter(isAccepted).length,
    suppressed: issues.filter(({ waiver }) => waiver?.by === 'suppression').length,
    written: queries.filter(({ written }) => written).length,
    sinceBaseline: {
      stillNeeded: withFate('stillNeeded'),
      stillHolding: withFate('stillHolding'),
      stillRedundant: withFate('stillRedundant'),
      stillFailing: withFate('stillFailing'),
      stillUnverifiable: withFate('stillUnverifiable'),
      nowEffective: withFate('nowEffective'),
      nowRedundant: withFate('nowRedundant'),
      nowIgnored: withFate('nowIgnored'),
      nowInvalid: withFate('nowInvalid'),
      nowUnverifiable: withFate('nowUnverifiable'),
    },
  };
}
