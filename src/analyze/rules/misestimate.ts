import type { Part } from '../../plan/skeleton.js';
import { count, counted, times } from '../../words.js';
import { type FindingRule, type Observation, severityOf, whereItStarts } from '../rule.js';
import type { Survey } from '../survey.js';

/** Too low an estimate is the more dangerous, as it invites a nested loop, so a gross one counts on fewer rows. */
const thresholds = { timesOff: 10, rows: 10_000, timesTooLow: 100, rowsIfTooLow: 1000 };

interface Misestimate {
  readonly estimated: number;
  readonly actual: number;
  readonly factor: number;
  /** The larger of the two, over all loops. */
  readonly volume: number;
}

export const misestimate: FindingRule = {
  summary: "A scan's or join's estimate is far from its actual rows.",
  thresholds,
  check: (survey) =>
    whereItStarts(survey.parts, (part) => {
      const miss = missOf(part, survey);
      return miss && observed(part, miss, survey);
    }),
};

function missOf(part: Part, { view, contextOf, rowsOf }: Survey): Misestimate | undefined {
  const { estimatedRows: estimated, actualRows: actual, loops = 1 } = view.facts(part.node);
  if (estimated === undefined || actual === undefined || part.kind === 'fork') return undefined;
  const { cutShort, processes } = contextOf(part.node);
  if (actual < estimated && cutShort) return undefined;
  const [fewer, more] = [Math.max(1, Math.min(estimated, actual)), Math.max(estimated, actual)];
  // The plan counts for each segment, worker and loop.
  const shares = actual > 0 ? (rowsOf(part) ?? actual) / actual : 1;
  const volume = more * shares * Math.max(1, loops / processes);
  const factor = more / fewer;
  const isFarTooLow = actual > estimated && factor >= thresholds.timesTooLow;
  if (factor < thresholds.timesOff || volume < (isFarTooLow ? thresholds.rowsIfTooLow : thresholds.rows))
    return undefined;
  return { estimated: estimated * shares, actual: actual * shares, factor, volume };
}

function observed(
  part: Part,
  { estimated, actual, factor, volume }: Misestimate,
  { nameOf, contextOf, dialect }: Survey,
): Observation {
  const { repeated } = contextOf(part.node);
  const subject = `${part.kind === 'join' ? 'The join' : 'The scan of'} ${nameOf(part)}`;
  const direction = actual > estimated ? 'low' : 'high';
  const comparison = `the estimate of ${count(estimated)} is ${times(factor)} too ${direction}`;
  return {
    // An estimate misleads only the joins above it.
    severity: part.parent ? severityOf(volume, thresholds.rows) : 'low',
    lines: [part.node.line],
    rows: volume,
    message: `${subject} returned ${counted(actual, 'row')}${repeated ? ' a loop' : ''}: ${comparison}.`,
    advice: `Run ${dialect.collectsStatistics} on the tables. If the estimate stays off, look for conditions on correlated columns or on expressions.`,
    ...(part.kind === 'join' &&
      !repeated && { wish: { kind: 'rows', join: part, rows: Math.max(1, Math.round(actual)) } }),
  };
}
