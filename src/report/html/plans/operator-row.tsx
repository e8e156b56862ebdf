import type { HTMLAttributes, VNode } from 'preact';
import { SYMBOLS } from '../../symbols.js';
import { branchesOf, DEEPEST_INDENT } from '../../tree/branches.js';
import type { DrawnOperator } from '../../tree/operators.js';
import { joinedText, levelText, rowsText, STATUS_MARKS, timeText } from '../../tree/wording.js';
import type { Entry } from '../../types.js';
import { classes, percent } from '../classes.js';
import { allRows, type Scale, shortCount } from './columns.js';
import { OperatorName } from './operator-name.js';

const MOST_PINS = 3;
const SLIGHT_TIME_SHARE = 0.01;

interface OperatorRowProps extends HTMLAttributes<HTMLDivElement> {
  readonly operator: DrawnOperator;
  readonly scale: Scale;
  readonly pinned: readonly Entry[];
  readonly modifier?: string;
  /** Absent where it cannot be folded. */
  readonly expanded?: boolean;
  onToggle?(): void;
}

export function OperatorRow({
  operator,
  scale,
  pinned,
  modifier,
  expanded,
  onToggle,
  ...rest
}: OperatorRowProps): VNode {
  const { depth, kind, status, label } = operator;
  const toggle = (event: Event): void => {
    event.stopPropagation();
    onToggle?.();
  };
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the tree holds the focus, and names its active row
    <div
      {...rest}
      role="treeitem"
      class={classes('operator', kind, status, modifier)}
      aria-level={depth + 1}
      aria-expanded={expanded}
    >
      <span class="status" role="img" aria-label={status} aria-hidden={status === 'same'}>
        {STATUS_MARKS[status]}
      </span>
      {branchesOf(operator).map((goesOn, level) => (
        <i class={classes(goesOn && 'on', level === depth - 1 && depth <= DEEPEST_INDENT && 'turn')} />
      ))}
      <span class="twisty" aria-hidden="true" onClick={expanded === undefined ? undefined : toggle} />
      <span class="text" title={`${label} ${joinedText(operator)}`}>
        {levelText(operator)}
        <OperatorName operator={operator} />
      </span>
      <Pins entries={pinned} />
      <Numbers operator={operator} scale={scale} />
    </div>
  );
}

/** One symbol for each hint or finding here. A change has its mark in the margin. */
function Pins({ entries }: { entries: readonly Entry[] }): VNode {
  return (
    <span class="pins">
      {entries.slice(0, MOST_PINS).map(({ tone, subject, code, label }) => (
        <span class={tone} title={`${subject ?? code}: ${label}`}>
          {SYMBOLS[tone]}
          <span class="roomy"> {subject ?? code}</span>
        </span>
      ))}
    </span>
  );
}

function Numbers({
  operator,
  scale: { mostRows, mostMs, measured, hasEstimateColumn },
}: {
  operator: DrawnOperator;
  scale: Scale;
}): VNode {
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
