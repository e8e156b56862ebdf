import type { VNode } from 'preact';
import { foldedRuns, foldLabel, isNotable } from '../../tree/folds.js';
import { type DrawnOperator, isReordered } from '../../tree/operators.js';
import { JoinOrders } from '../joins/join-orders.js';
import type { QueryPlans } from '../model.js';
import { scaleOf } from './columns.js';
import { OperatorRow } from './operator-row.js';
import { PlanFrame, treeTitle } from './plan-frame.js';

/** The pictures shrink from this width to that of the paper. */
const PICTURE_WIDTH = 820;

/** A query's plans for paper, and for a reader without scripts. */
export function StaticPlans({ plans }: { plans: QueryPlans }): VNode {
  const { trees, title } = plans;
  const scale = scaleOf(trees);
  const compared = trees.length > 1;
  const matters = (operator: DrawnOperator): boolean => isNotable(operator) || plans.entriesAt(operator).length > 0;
  const row = (operator: DrawnOperator): VNode => (
    <OperatorRow operator={operator} scale={scale} pinned={plans.pinnedAt(operator)} />
  );
  return (
    <section class="section">
      <h2>{title ?? (compared ? 'Plans' : 'Plan')}</h2>
      {isReordered(trees) && <JoinOrders trees={trees} width={PICTURE_WIDTH} />}
      <div class="trees">
        {trees.map((tree) => (
          <PlanFrame tree={tree} compared={compared} scale={scale}>
            <div class="tree" role="tree" aria-label={treeTitle(tree, compared)}>
              {foldedRuns(tree.rows, matters).map((run) =>
                run.folded ? <p class="fold">{foldLabel(run, compared)}</p> : run.lines.map(row),
              )}
            </div>
          </PlanFrame>
        ))}
      </div>
    </section>
  );
}
