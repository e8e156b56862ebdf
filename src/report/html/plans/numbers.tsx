import type { VNode } from 'preact';
import type { DrawnOperator } from '../../tree/operators.js';
import { rowsText, timeText } from '../../tree/wording.js';
import { classes, percent } from '../classes.js';
import { allRows, type Scale, shortCount } from './columns.js';

/** A smaller share of the time is greyed. */
const SLIGHT_TIME_SHARE = 0.01;

export function Numbers({ operator, scale }: { operator: DrawnOperator; scale: Scale }): VNode {
  const { mostRows, mostMs, measured, hasEstimateColumn } = scale;
  const { estimatedRows, actualRows, loops, ownTimeMs } = operator;
  const rows = actualRows ?? estimatedRows;
  const bar = (value = 0, most = 0): string => `--share:${percent(most && Math.min(1, value / most))}`;
  return (
    <>
      {hasEstimateColumn && (
        <span class="number estimate roomy">{estimatedRows !== undefined && shortCount(estimatedRows)}</span>
      )}
      {mostRows !== undefined && (
        <span class="number rows" title={rowsText(operator)} style={bar(allRows(operator), mostRows)}>
          {measured && actualRows === undefined && rows !== undefined && <small>est. </small>}
          {rows !== undefined && shortCount(rows)}
          {loops && <small> ×{shortCount(loops)}</small>}
        </span>
      )}
      {mostMs !== undefined && (
        <span
          class={classes('number time', (operator.timeShare ?? 0) < SLIGHT_TIME_SHARE && 'muted')}
          style={bar(ownTimeMs, mostMs)}
        >
          {timeText(operator)}
        </span>
      )}
    </>
  );
}
