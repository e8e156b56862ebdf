import { mapStrings } from '../../collections.js';
import type { Problem } from '../../problems/types.js';
import { printable, problemText } from '../text.js';
import type { Report } from '../types.js';

const COMMANDS = { unchecked: 'error', error: 'error', warning: 'warning', note: 'notice' } as const;

/** Workflow commands, which GitHub Actions shows beside the lines that they name. */
export function render({ subjects }: Report): string {
  return mapStrings(subjects, printable)
    .flatMap(({ problems }) => problems.map(annotation))
    .join('');
}

function annotation(problem: Problem): string {
  const { file, line, column, endLine, endColumn } = problem.place;
  // GitHub takes columns only within one line.
  const columns = endLine === line ? { col: column, endColumn } : {};
  const properties = Object.entries({ file, line, endLine, ...columns, title: `hintcheck ${problem.code}` })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${String(value).replace(/[%\n:,]/g, encodeURIComponent)}`);
  const message = problemText(problem).replace(/[%\n]/g, encodeURIComponent);
  return `::${COMMANDS[problem.severity]} ${properties.join(',')}::${message}\n`;
}
