import type { Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import { looksUp } from './joins.js';
import { resizes } from './operators.js';
import type { Survey } from './survey.js';

/** An operator's estimate beside its rows, both for one run over all segments and workers. */
export interface RowEstimate {
  readonly part: Part;
  readonly node: PlanNode;
  readonly estimated: number;
  readonly actual: number;
  /** Actual over estimated rows, so above 1 where the estimate is too low. */
  readonly error: number;
  /** How much of that it did not take over from its inputs. */
  readonly ownError: number;
}

/** A part's last estimate, and of those that lead to it, the one that adds most to its error. */
export interface TracedEstimate {
  readonly last: RowEstimate;
  readonly origin: RowEstimate;
}

/** An error of 100 and one of 0.01 are equally far off. */
export function timesOff(error: number): number {
  return Math.max(error, 1 / error);
}

/** Follows the errors in a measured plan's estimates from the scans up. */
export function traceEstimates(survey: Survey): Map<Part, TracedEstimate> {
  const traced = new Map<Part, TracedEstimate>();
  for (const part of survey.parts.toReversed()) {
    let inputs = sizingInputs(part, survey).flatMap((input) => traced.get(input) ?? []);
    for (const node of [part.node, ...part.above.filter((one) => resizes(one, survey.view)).reverse()]) {
      const last = estimateAt(node, part, inputs, survey);
      inputs = last ? [{ last, origin: originOf(last, inputs) }] : [];
    }
    if (inputs[0]) traced.set(part, inputs[0]);
  }
  return traced;
}

/** The rows of one index lookup are the join's own selectivity, so an error in them is the join's. */
function sizingInputs(part: Part, survey: Survey): readonly Part[] {
  if (part.kind === 'leaf') return [];
  return part.kind === 'join' && looksUp(part, survey) ? part.inputs.slice(0, 1) : part.inputs;
}

function estimateAt(
  node: PlanNode,
  part: Part,
  inputs: readonly TracedEstimate[],
  survey: Survey,
): RowEstimate | undefined {
  const { estimatedRows, actualRows } = survey.view.facts(node);
  const actual = survey.rowsAt(node, part);
  if (estimatedRows === undefined || actualRows === undefined || actual === undefined) return undefined;
  const sharers = survey.sharersOf(node, part);
  const estimated = estimatedRows * sharers;
  // No estimate is below one row for each segment or worker.
  const measured = Math.max(sharers, actual) / Math.max(sharers, estimated);
  const error = measured < 1 && survey.contextOf(node).cutShort ? 1 : measured;
  const errors = inputs.map(({ last }) => last.error);
  const inherited =
    node.kind === 'join'
      ? errors.reduce((one, other) => one * other, 1)
      : (errors.find((one) => errSameWay(one, error)) ?? 1);
  return { part, node, estimated, actual, error, ownError: errSameWay(inherited, error) ? error / inherited : error };
}

function originOf(last: RowEstimate, inputs: readonly TracedEstimate[]): RowEstimate {
  const blame = ({ ownError }: RowEstimate): number => (last.error > 1 ? ownError : 1 / ownError);
  const handedUp = inputs.filter((input) => errSameWay(input.last.error, last.error)).map(({ origin }) => origin);
  return [...handedUp, last].reduce((worst, one) => (blame(one) > blame(worst) ? one : worst));
}

function errSameWay(one: number, other: number): boolean {
  return one > 1 ? other > 1 : other <= 1;
}
