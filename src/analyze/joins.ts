import type { Join, Part } from '../plan/skeleton.js';
import type { PlanNode } from '../plan/types.js';
import type { Survey } from './survey.js';

interface SizedJoin {
  readonly join: Join;
  readonly outer: Part;
  readonly inner: Part;
  readonly outerRows: number;
  readonly innerRows: number;
}

/** The joins whose inputs both have a known size. */
export function sizedJoins({ view, inputRowsOf }: Survey): SizedJoin[] {
  return view.skeleton.joins.flatMap((join) => {
    const [outer, inner] = join.inputs;
    const [outerRows, innerRows] = join.inputs.map(inputRowsOf);
    return outerRows === undefined || innerRows === undefined ? [] : [{ join, outer, inner, outerRows, innerRows }];
  });
}

/** The exchange that moves a join's input so, or the join itself where only it tells of the movement. */
export function moverOf(join: Join, input: Part, movement: 'broadcast' | 'shuffle'): PlanNode | undefined {
  const { distributions } = join.node;
  const topmost = input.above.find(
    (node) => node.kind === 'aggregate' || (node.kind === 'exchange' && node.movement !== 'local'),
  );
  const exchange = topmost?.kind === 'exchange' && topmost.movement === movement ? topmost : undefined;
  if (exchange || !distributions) return exchange;
  const isMoved = movement === 'shuffle' || input === join.inputs[1];
  return isMoved && distributions.every((distribution) => distribution === movement) ? join.node : undefined;
}
