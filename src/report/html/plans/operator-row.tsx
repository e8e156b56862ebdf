import type { HTMLAttributes, VNode } from 'preact';
import { SYMBOLS } from '../../symbols.js';
import { branchesOf, DEEPEST_INDENT } from '../../tree/branches.js';
import type { DrawnOperator } from '../../tree/operators.js';
import { joinedText, levelText, STATUS_MARKS } from '../../tree/wording.js';
import type { Entry } from '../../types.js';
import { classes } from '../classes.js';
import type { Scale } from './columns.js';
import { Numbers } from './numbers.js';
import { OperatorName } from './operator-name.js';

const MOST_PINS = 3;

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
      class={classes('operator', status, modifier)}
      data-kind={kind}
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
