import type { ComponentChildren, VNode } from 'preact';
import { capitalised } from '../../../words.js';
import type { PlanTree } from '../../tree/operators.js';
import { classes } from '../classes.js';
import type { Scale } from './columns.js';

interface PlanFrameProps {
  readonly tree: PlanTree;
  readonly compared: boolean;
  readonly scale: Scale;
  readonly modifier?: string;
  readonly controls?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function treeTitle({ side }: PlanTree, compared: boolean): string {
  return compared ? capitalised(side) : 'Plan';
}

/** A tree's box: its name and the titles of its columns. */
export function PlanFrame({ tree, compared, scale, modifier, controls, children }: PlanFrameProps): VNode {
  return (
    <section class={classes('plan', modifier)} style={`--indent:${scale.indent}px`}>
      <div class="plan-title">
        <h3>{treeTitle(tree, compared)}</h3>
        <span class="text" title={tree.file}>
          {tree.file}
        </span>
        {controls}
        {scale.hasEstimateColumn && <span class="number estimate roomy">Estimate</span>}
        {scale.mostRows !== undefined && <span class="number rows">{scale.measured ? 'Rows' : 'Est. rows'}</span>}
        {scale.mostMs !== undefined && <span class="number time">Own time</span>}
      </div>
      {children}
    </section>
  );
}
