import { isAbsolute, normalize, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Log, ReportingDescriptor, Result } from 'sarif';
import { GATE_ERRORS, GATE_RULES } from '../../gate/codes.js';
import { CAUSES, WARNINGS } from '../../hints/causes.js';
import type { Problem } from '../../problems/types.js';
import { printableJson, problemText } from '../text.js';
import type { RenderOptions, Report } from '../types.js';

const DESCRIPTIONS: Readonly<Record<string, string>> = { ...CAUSES, ...WARNINGS, ...GATE_RULES, ...GATE_ERRORS };

export function render({ subjects }: Report, { version }: RenderOptions): string {
  const problems = subjects.flatMap((subject) => subject.problems);
  const rules = [...new Set(problems.map(({ code }) => code))].sort().map(ruleOf);
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'hintcheck', version, rules } },
        invocations: [{ executionSuccessful: problems.every(({ severity }) => severity !== 'unchecked') }],
        columnKind: 'utf16CodeUnits',
        results: problems.map(resultOf),
      },
    ],
  };
  return printableJson(log);
}

function ruleOf(id: string): ReportingDescriptor {
  return { id, shortDescription: { text: DESCRIPTIONS[id] ?? id.replaceAll('-', ' ') } };
}

function resultOf(problem: Problem): Result {
  const { file, line = 1, column, endLine, endColumn } = problem.place;
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return {
    ruleId: problem.code,
    level: problem.severity === 'unchecked' ? 'error' : problem.severity,
    // Viewers read `[text](target)` as a link.
    message: { text: problemText(problem).replace(/\[(?<text>[^[\]]*)\](?=\()/g, '\\[$<text>\\]') },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } }],
  };
}

function uriOf(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : normalize(file).split(sep).map(encodeURIComponent).join('/');
}
