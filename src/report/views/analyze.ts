import type { AnalyzeResult, Finding, Severity, TimeSpent } from '../../analyze/types.js';
import { sole, sum } from '../../collections.js';
import { analyzeProblems, type Grading } from '../../problems/index.js';
import { placeIn } from '../../problems/places.js';
import type { SourceFiles } from '../../source-file.js';
import { counted, duration } from '../../words.js';
import { treesOf } from '../tree/operators.js';
import { joinedText } from '../tree/wording.js';
import type { Drawing, Entry, Report, Tone } from '../types.js';
import { singleDrawing } from './drawings.js';
import { outlineOf } from './entries.js';
import { marksIn } from './marks.js';

const SEVERITY_TONES: Readonly<Record<Severity, Tone>> = { high: 'bad', medium: 'warn', low: 'neutral' };

export function analyzeReport(result: AnalyzeResult, grading: Grading): Report {
  const { sources } = grading;
  const { findings, time } = result;
  const gravest = (['high', 'medium', 'low'] as const).find((one) => findings.some(({ severity }) => severity === one));
  const drawing = singleDrawing(result, sources);
  const tally = gravest ? counted(findings.length, 'finding') : 'No findings';
  return {
    data: result,
    outline: outlineOf(result, sources, {
      command: 'analyze',
      tone: gravest ? SEVERITY_TONES[gravest] : 'good',
      headline: time ? `${timeWords(time, drawing)}. ${tally}` : tally,
      sections: [{ entries: findings.map((finding) => findingEntry(finding, time, sources)) }],
      drawing,
    }),
    subjects: [{ name: placeIn(sources, 'plan').file, problems: analyzeProblems(result, grading) }],
  };
}

/** `The query took 1.3 s: 66% in Seq scan on orders o, 20% in Sort`. */
function timeWords({ totalMs, mostIn }: TimeSpent, drawing: Drawing): string {
  const [{ rows }] = treesOf(drawing);
  const shares = mostIn.map(({ label, ms, line }) => {
    const row = sole(rows.filter((one) => one.label === label && one.lines[0] === line));
    return [percent(ms, totalMs), 'in', label, row && joinedText(row)].filter(Boolean).join(' ');
  });
  const overlap = (sum(mostIn.map(({ ms }) => ms)) ?? 0) > totalMs ? ', which ran side by side' : '';
  return `The query took ${duration(totalMs)}${shares.length > 0 ? `: ${shares.join(', ')}${overlap}` : ''}`;
}

function percent(ms: number, totalMs: number): string {
  return `${Math.min(100, Math.round((100 * ms) / totalMs))}%`;
}

function findingEntry(finding: Finding, time: TimeSpent | undefined, sources: SourceFiles): Entry {
  const { severity, code, message, advice, hint, line, timeMs } = finding;
  const stake = time && timeMs !== undefined ? { ms: timeMs, of: time.totalMs } : undefined;
  return {
    tone: SEVERITY_TONES[severity],
    label: severity,
    code,
    message,
    place: placeIn(sources, 'plan', line),
    notes: [
      ...(stake ? [{ label: 'time', text: `${duration(stake.ms)}, ${percent(stake.ms, stake.of)} of the query` }] : []),
      { label: 'fix', text: advice },
      ...(hint ? [{ label: 'hint', text: hint }] : []),
    ],
    marks: marksIn(sources, 'plan', finding),
    ...(stake && { bar: { from: 0, to: stake.ms / stake.of } }),
  };
}
