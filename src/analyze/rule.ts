import type { SuggestedChange } from '../pin/suggest.js';
import type { Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import type { Survey } from './survey.js';
import type { Finding, Severity } from './types.js';

export interface FindingRule {
  /** One line for lists of the rules. */
  readonly summary: string;
  /** docs/findings.md lists them. */
  readonly thresholds: Readonly<Record<string, number>>;
  /** For a rule that is worth fewer findings than the others. */
  readonly mostFindings?: number;
  /** Finds nothing where the plan lacks the numbers that it needs. */
  check(survey: Survey): Observation[];
}

export interface Observation extends Pick<Finding, 'message' | 'advice'> {
  /** For a plan without times. In one with times, the share of them that is at stake decides. */
  readonly severity: Severity;
  /** The operator at fault first. */
  readonly nodes: readonly PlanNode[];
  /** For a finding on a line below the tree. */
  readonly line?: number;
  /** The measured time at stake. Without it, a finding in a timed plan comes last. */
  readonly ms?: number;
  /** The rows at stake, which rank findings of one severity. */
  readonly rows?: number;
  /** The operators that are slow because of this. What other rules find there is only a symptom. */
  readonly explains?: readonly PlanNode[];
  /** What hints could ask for. They are suggested together or not at all. */
  readonly wishes?: readonly SuggestedChange[];
}

/** A fault counts as grave from this many times the threshold at which it is reported. */
const GRAVE_FACTOR = 10;

export function severityOf(amount: number, threshold: number): Severity {
  return amount >= threshold * GRAVE_FACTOR ? 'high' : 'medium';
}

/** For a fault that carries upward: observes only the lowest parts that show it. `parts` come parents first. */
export function whereItStarts(parts: readonly Part[], observe: (part: Part) => Observation | undefined): Observation[] {
  const observations: Observation[] = [];
  const tainted = new Set<Part>();
  for (const part of parts.toReversed()) {
    const inherits = part.kind !== 'leaf' && part.inputs.some((input) => tainted.has(input));
    const observation = inherits ? undefined : observe(part);
    if (inherits || observation) tainted.add(part);
    if (observation) observations.push(observation);
  }
  return observations;
}
