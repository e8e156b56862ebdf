// The keys of the ARIA tree pattern, and Enter for the counterpart.
import type { DrawnOperator } from '../../tree/operators.js';
import type { Folded } from './folding.js';

const PAGE_ROWS = 10;

export interface TreeMove {
  readonly select?: DrawnOperator;
  readonly toggle?: DrawnOperator;
}

/** Nothing for a key that the tree does not use. */
export function moveFor(
  key: string,
  current: DrawnOperator | undefined,
  visible: readonly DrawnOperator[],
  folded: Folded,
): TreeMove | undefined {
  const at = current ? visible.indexOf(current) : -1;
  const row = (index: number): TreeMove => ({ select: visible[Math.max(0, Math.min(visible.length - 1, index))] });
  const isOpen = current !== undefined && current.children.length > 0 && !folded.has(current);
  switch (key) {
    case 'ArrowDown':
      return row(at + 1);
    case 'ArrowUp':
      return row(at - 1);
    case 'PageDown':
      return row(at + PAGE_ROWS);
    case 'PageUp':
      return row(at - PAGE_ROWS);
    case 'Home':
      return row(0);
    case 'End':
      return row(visible.length);
    case 'ArrowLeft':
      return isOpen ? { toggle: current } : { select: current?.parent };
    case 'ArrowRight':
      return current && folded.has(current) ? { toggle: current } : { select: current?.children[0] };
    case 'Enter':
      return { select: current?.other };
    default:
      return undefined;
  }
}
