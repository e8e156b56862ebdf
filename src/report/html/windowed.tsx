import type { HTMLAttributes, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useSize } from './hooks.js';

/** A list this short is made whole, so that the browser's own search finds all of it. */
const WHOLE_LIST = 200;
/** Rows kept on each side of those in view. They are renewed in steps, so that most scrolling renders nothing. */
const SPARE_ROWS = 45;
const STEP_ROWS = 15;

interface WindowedProps extends HTMLAttributes<HTMLDivElement> {
  readonly length: number;
  readonly rowHeight: number;
  /** As CSS, for rows that are wider than the box. */
  readonly rowWidth?: string;
  /** The row to bring into view, or its `mark` if it has one. It is brought back whenever `revealFor` changes. */
  readonly reveal: number;
  readonly revealFor: unknown;
  row(index: number): VNode;
}

/** A scrolling list that makes only the rows near its viewport, so that its length costs nothing. */
export function Windowed({ length, rowHeight, rowWidth, reveal, revealFor, row, ...rest }: WindowedProps): VNode {
  const box = useRef<HTMLDivElement>(null);
  const { height } = useSize(box);
  const [top, setTop] = useState(0);
  const follow = ({ scrollTop }: HTMLElement): void =>
    setTop(Math.floor(scrollTop / rowHeight / STEP_ROWS) * STEP_ROWS);

  // A box gets its height when it is first shown, and loses some when the panel opens.
  useLayoutEffect(() => {
    if (!box.current || height === 0) return;
    bringIntoView(box.current, reveal * rowHeight, rowHeight);
    follow(box.current);
  }, [revealFor, reveal >= 0, height]);

  const spare = length <= WHOLE_LIST ? length : SPARE_ROWS;
  const from = Math.max(0, top - spare);
  const to = Math.min(length, top + Math.ceil(height / rowHeight) + spare);
  const indexes = Array.from({ length: Math.max(0, to - from) }, (_, offset) => from + offset);
  if (reveal >= 0 && reveal < length && (reveal < from || reveal >= to)) indexes.push(reveal);
  return (
    <div {...rest} ref={box} onScroll={(event) => follow(event.currentTarget)}>
      <div class="windowed" role="none" style={{ height: `${length * rowHeight}px`, width: rowWidth }}>
        {indexes.map((index) => (
          <div
            key={index}
            class={index === reveal ? 'revealed' : undefined}
            role="none"
            style={{ top: `${index * rowHeight}px`, height: `${rowHeight}px` }}
          >
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}

/** A row near the viewport slides in, as arrow keys need; a far one lands in its upper part, with what follows it. */
function bringIntoView(box: HTMLElement, top: number, rowHeight: number): void {
  const row = box.querySelector('.revealed');
  if (!row) return;
  const isNear = top >= box.scrollTop - rowHeight && top <= box.scrollTop + box.clientHeight;
  box.scrollTo({ left: 0, top: isNear ? box.scrollTop : top - box.clientHeight / 3 });
  (row.querySelector('mark') ?? row).scrollIntoView({ block: 'nearest' });
}
