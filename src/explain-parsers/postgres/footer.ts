import { present, sum } from '../../collections.js';
import type { Phase, Plan } from '../../plan/types.js';

const EXECUTION = /^(?:Execution [Tt]ime|Total runtime): (?<value>[\d.]+)/;
/** Hologres's total takes in its planning. */
const WHOLE = /^Total cost:\[(?<value>[\d.]+)\]/;
const PHASES: readonly (readonly [Phase['kind'], RegExp])[] = [
  ['planning', /^(?:Planning [Tt]ime: |Optimizer cost:\[)(?<value>[\d.]+)/],
  ['lock-wait', /^- (?:Lock query|Wait schema) cost:\[(?<value>[\d.]+)/],
  ['jit', /^(?:JIT: .*)?Timing: +Generation.*Total:? (?<value>[\d.]+)/],
  ['triggers', /^Trigger.*[ :](?:time=|Time: )(?<value>[\d.]+)/],
];
const MEMORY_USED = /^Memory used: +(?<value>\d+)/;
const MEMORY_WANTED = /^Memory wanted: +(?<value>\d+)/;
const AFTER_ADVICE = /^(?:Query id:|=====|Optimizer:)/;

/** What the lines below the tree say of the whole run. */
export function readFooter(notes: Plan['notes']): Pick<Plan, 'totalTimeMs' | 'phases' | 'wantedBytes' | 'advice'> {
  const figures = (pattern: RegExp): { line: number; value: number }[] =>
    notes.flatMap(({ line, text }) => {
      const value = pattern.exec(text)?.groups?.value;
      return value === undefined ? [] : [{ line, value: Number(value) }];
    });
  const total = (pattern: RegExp): number | undefined => sum(figures(pattern).map(({ value }) => value));
  const phases = PHASES.flatMap(([kind, pattern]): Phase[] => {
    const [longest] = figures(pattern).sort((one, other) => other.value - one.value);
    return longest ? [{ kind, ms: total(pattern) ?? 0, line: longest.line }] : [];
  });
  const [execution, wanted] = [total(EXECUTION), total(MEMORY_WANTED) ?? 0];
  const planning = phases.find(({ kind }) => kind === 'planning')?.ms ?? 0;
  return present({
    totalTimeMs: execution === undefined ? total(WHOLE) : execution + planning,
    phases: phases.length > 0 ? phases : undefined,
    // Greenplum 7 also prints a wish for less than the query had.
    wantedBytes: wanted > (total(MEMORY_USED) ?? 0) ? wanted * 1024 : undefined,
    advice: adviceIn(notes),
  });
}

function adviceIn(notes: Plan['notes']): Plan['advice'] {
  const start = notes.findIndex(({ text }) => text.startsWith('ADVICE:'));
  if (start < 0) return undefined;
  const rest = notes.slice(start).map(({ line, text }) => ({ line, text: text.replace(/^ADVICE: */, '') }));
  const end = rest.findIndex(({ text }) => AFTER_ADVICE.test(text));
  return rest.slice(0, end < 0 ? undefined : end).filter(({ text }) => text !== '');
}
