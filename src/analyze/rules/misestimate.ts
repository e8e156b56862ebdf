import type { Part } from '../../plan/skeleton.js';
import { count, counted, times } from '../../words.js';
import { type Observation, type Rule, severityOf } from '../rule.js';
import type { Survey } from '../survey.js';

const thresholds = { timesOff: 10, rows: 10_000 };

interface Miss {
  readonly estimated: number;
  readonly actual: number;
  readonly factor: number;
}

export const misestimate: Rule = {
  summary: "A scan's or join's estimate is far from its actual rows.",
  thresholds,
  check: (survey) => {
    const observations: Observation[] = [];
    // An error carries upward, so only the operator where it starts is reported.
    const tainted = new Set<Part>();
    for (const part of survey.parts.toReversed()) {
      const inherits = part.kind !== 'leaf' && part.inputs.some((input) => tainted.has(input));
      const miss = inherits ? undefined : missOf(part, survey);
      if (inherits || miss) tainted.add(part);
      if (miss) observations.push(observed(part, miss, survey));
    }
    return observations;
  },
};

function missOf(part: Part, { view, contextOf, rowsOf }: Survey): Miss | undefined {
  const { estimatedRows: estimated, actualRows: actual, loops = 1 } = view.facts(part.node);
  if (estimated === undefined || actual === undefined || part.kind === 'fork') return undefined;
  const { cutShort, processes } = contextOf(part.node);
  if (actual < estimated && cutShort) return undefined;
  const [fewer, more] = [Math.max(1, Math.min(estimated, actual)), Math.max(estimated, actual)];
  // The plan counts for each segment, worker and loop.
  const shares = actual > 0 ? (rowsOf(part) ?? actual) / actual : 1;
  const volume = more * shares * Math.max(1, loops / processes);
  if (more / fewer < thresholds.timesOff || volume < thresholds.rows) return undefined;
  return { estimated: estimated * shares, actual: actual * shares, factor: more / fewer };
}

function observed(
  part: Part,
  { estimated, actual, factor }: Miss,
  { nameOf, contextOf, dialect }: Survey,
): Observation {
  const { repeated } = contextOf(part.node);
  const subject = `${part.kind === 'join' ? 'The join' : 'The scan of'} ${nameOf(part)}`;
  const comparison = `${times(factor)} ${actual > estimated ? 'more' : 'fewer'} than the ${count(estimated)} estimated`;
  return {
    // An estimate misleads only the joins above it.
    severity: part.parent ? severityOf(factor, thresholds.timesOff) : 'low',
    lines: [part.node.line],
    rows: Math.max(estimated, actual),
    message: `${subject} returned ${counted(actual, 'row')}${repeated ? ' a loop' : ''}, ${comparison}.`,
    advice: `Run ${dialect.collectsStatistics} on the tables. If the estimate stays off, look for conditions on correlated columns or on expressions.`,
    ...(part.kind === 'join' &&
      !repeated && { wish: { kind: 'rows', join: part, rows: Math.max(1, Math.round(actual)) } }),
  };
}
