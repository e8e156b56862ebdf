import type { AnalyzeResult, Finding, Severity } from '../../analyze/types.js';
import { analyzeProblems, type Grading } from '../../problems/index.js';
import { placeIn, placesIn } from '../../problems/places.js';
import type { SourceFiles } from '../../source-file.js';
import { counted } from '../../words.js';
import type { Entry, Report, Tone } from '../types.js';
import { singleDrawing } from './drawings.js';
import { outlineOf } from './entries.js';

const SEVERITY_TONES: Readonly<Record<Severity, Tone>> = { high: 'bad', medium: 'warn', low: 'neutral' };

export function analyzeReport(result: AnalyzeResult, grading: Grading): Report {
  const { sources } = grading;
  const [gravest] = result.findings;
  return {
    data: result,
    outline: outlineOf(result, sources, {
      command: 'analyze',
      tone: gravest ? SEVERITY_TONES[gravest.severity] : 'good',
      headline: gravest ? counted(result.findings.length, 'finding') : 'No findings',
      sections: [{ entries: result.findings.map((finding) => findingEntry(finding, sources)) }],
      drawing: singleDrawing(result, sources),
    }),
    subjects: [{ name: placeIn(sources, 'plan').file, problems: analyzeProblems(result, grading) }],
  };
}

function findingEntry({ severity, code, message, advice, hint, line, lines }: Finding, sources: SourceFiles): Entry {
  return {
    tone: SEVERITY_TONES[severity],
    label: severity,
    code,
    message,
    place: placeIn(sources, 'plan', line),
    notes: [{ label: 'fix', text: advice }, ...(hint ? [{ label: 'hint', text: hint }] : [])],
    marks: placesIn(sources, 'plan', lines),
  };
}
