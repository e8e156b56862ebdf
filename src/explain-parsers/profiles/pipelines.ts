// The operators of a query profile: fragments hold pipelines, and a pipeline lists its sink first and its source last.
import { HintcheckError } from '../../errors.js';
import { enforceLimit } from '../../limits.js';
import type { PlanNode } from '../../plan/types.js';
import { detailAfter } from '../detail-lines.js';
import type { PlanText } from '../plan-text.js';
import { FRAGMENT, plain } from './summary.js';

/** What a back end runs. One operator of the plan has several: a join has a build and a probe. */
export interface PipelineOperator {
  readonly name: string;
  /** The id of the plan's operator, as EXPLAIN prints it. Helpers that belong to none have negative ids. */
  readonly id: number;
  readonly line: number;
  readonly head: string;
  /** Those of its lines that the layout keeps, without their dashes. */
  readonly counters: string[];
}

export type Pipeline = PipelineOperator[];

export interface ProfileLayout {
  /** Matches an operator's heading, and gives its `name`. */
  readonly operator: RegExp;
  readonly id: RegExp;
  /** The lines that decisions and facts are read from. An operator has up to hundreds of others. */
  readonly kept: RegExp;
  /** The lines of a pipeline that each of its operators gets too. */
  readonly inherited?: RegExp;
  /** The line at which the operators end. */
  readonly end?: RegExp;
}

const PIPELINE = /^Pipeline(?:Driver)?\b/;

/** The pipelines of each fragment, from the line at `from` on. */
export function readFragments({ lines, numbers }: PlanText, from: number, layout: ProfileLayout): Pipeline[][] {
  const fragments: Pipeline[][] = [];
  let inherited: string[] = [];
  let operators = 0;
  for (let at = from; at < lines.length; at++) {
    const text = plain(lines[at] as string);
    const [line, pipelines] = [numbers[at] ?? 0, fragments.at(-1)];
    if (text.startsWith('- ')) {
      const [counter, operator] = [text.slice(2), pipelines?.at(-1)?.at(-1)];
      if (operator ? layout.kept.test(counter) : layout.inherited?.test(counter))
        (operator?.counters ?? inherited).push(counter);
    } else if (FRAGMENT.test(text)) {
      fragments.push([]);
    } else if (PIPELINE.test(text)) {
      pipelines?.push([]);
      inherited = [];
    } else if (pipelines && layout.end?.test(text)) {
      break;
    } else {
      const name = layout.operator.exec(text)?.groups?.name;
      if (name === undefined) continue;
      enforceLimit('operators', ++operators, line);
      const id = Number(layout.id.exec(text)?.groups?.id ?? -1);
      pipelines?.at(-1)?.push({ name, id, line, head: text.replace(/:$/, ''), counters: [...inherited] });
    }
  }
  return fragments.map((pipelines) => pipelines.filter((pipeline) => pipeline.length > 0));
}

export function noPipelines({ numbers }: PlanText, oldest: string): HintcheckError {
  const message = `the profile lists no pipeline operators: it is cut short, or its query ran on no back end, or it is from before ${oldest}`;
  return new HintcheckError('not-a-plan', message, { line: numbers[0] });
}

/** Some pipeline operators as the details of one operator of the plan: each one's heading, and then its counters. */
export function detailsOf(operators: readonly PipelineOperator[]): string[] {
  return operators.flatMap(({ head, counters }) => [head, ...counters]);
}

export interface CounterGroup {
  readonly head: string;
  readonly details: string[];
}

/** Parts the details again. A CTE's stand-ins repeat the lines of its sink, and have no counters of their own. */
export function groupsOf({ kind, details }: PlanNode, { operator }: ProfileLayout): CounterGroup[] {
  const groups: CounterGroup[] = [];
  for (const detail of kind === 'cte' || kind === 'cte-scan' ? [] : details) {
    if (operator.test(detail)) groups.push({ head: detail, details: [] });
    else groups.at(-1)?.details.push(detail);
  }
  return groups;
}

export function counterOf(group: CounterGroup, name: string): string | undefined {
  return detailAfter(group, `${name}:`);
}
