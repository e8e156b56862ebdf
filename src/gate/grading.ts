import { concat, groupBy } from '../collections.js';
import { oneSpaced } from './baseline/fingerprints.js';
import type { Baseline } from './baseline/format.js';
import type { GateQuery } from './queries.js';
import type { Issue, Waiver } from './types.js';

type Accepted = Baseline['accepted'][number];

const SEVERITIES = { warn: 'warning', error: 'error' } as const;

export function waived(issue: Issue, waiver: Waiver): Issue {
  return { ...issue, severity: 'note', waiver };
}

/** Applies the query's suppressions, and the config's rules. */
export function graded(
  issues: readonly Issue[],
  { suppressions, settings }: Pick<GateQuery, 'suppressions' | 'settings'>,
): Issue[] {
  return issues.flatMap((issue) => {
    const reason = suppressions.find(({ code }) => code === issue.code)?.reason;
    if (reason !== undefined) return waived(issue, { by: 'suppression', reason });
    const level = settings.rules[issue.code];
    if (level === 'off') return [];
    return level ? { ...issue, severity: SEVERITIES[level] } : issue;
  });
}

export function unusedSuppressions({ suppressions }: GateQuery, issues: readonly Issue[]): Issue[] {
  const raised = new Set(issues.map(({ code }) => code));
  return suppressions
    .filter(({ code }) => !raised.has(code))
    .map(({ code, place }) => ({
      code: 'unused-suppression',
      severity: 'warning',
      message: `there is no ${code} to suppress here`,
      place,
    }));
}

/** A failure as a baseline keeps it. Its message is left out, since that may hold estimates. */
export function asAccepted({ code, hint }: Issue): Accepted {
  return { code, hint: hint && oneSpaced(hint) };
}

/** Each accepted failure covers one that is like it. `gone` counts those that are left over. */
export function withAccepted(
  issues: readonly Issue[],
  accepted: readonly Accepted[],
): { issues: Issue[]; gone: number } {
  const keyOf = ({ code, hint = '' }: Accepted): string => `${code} ${hint}`;
  const unused = groupBy(accepted, keyOf);
  const covered = issues.map((issue) =>
    issue.severity === 'error' && unused.get(keyOf(asAccepted(issue)))?.pop()
      ? waived(issue, { by: 'baseline' })
      : issue,
  );
  return { issues: covered, gone: concat([...unused.values()]).length };
}
