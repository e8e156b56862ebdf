import type { VNode } from 'preact';
import { type Cell, foldLabel, layOut, rowsText, type Side, type TreeLine, tagsOf, timeText } from '../tree.js';
import type { Drawing } from '../types.js';
import type { Anchors } from './anchors.js';

export function Plans({ drawing, anchors }: { drawing: Drawing; anchors: Anchors }): VNode {
  const sides: readonly Side[] = drawing.before ? ['before', 'after'] : ['after'];
  const draw = (line: TreeLine): VNode => (
    <div class="line">
      {sides.map((side) => (
        <Slot cell={line[side]} passing={line.passing[side]} anchors={anchors} />
      ))}
    </div>
  );
  return (
    <section>
      <h2>{drawing.before ? 'Plans' : 'Plan'}</h2>
      <div class="card scroller">
        <div class={drawing.before ? 'plans pair' : 'plans'}>
          <div class="line titles">
            {sides.map((side) => (
              <div class="slot">
                {drawing.before && <b>{side}</b>} <code>{drawing[side]?.file}</code>
              </div>
            ))}
          </div>
          {layOut(drawing).map((stretch) =>
            stretch.folded ? (
              <details class="fold">
                <summary>{foldLabel(stretch, drawing)}</summary>
                {stretch.lines.map(draw)}
              </details>
            ) : (
              stretch.lines.map(draw)
            ),
          )}
        </div>
      </div>
    </section>
  );
}

/** One side of a line: an operator, or only the branches that run past where the other plan has one. */
function Slot({ cell, passing, anchors }: { cell?: Cell; passing: readonly boolean[]; anchors: Anchors }): VNode {
  const branches = cell?.branches ?? passing;
  return (
    <div class="slot">
      {branches.map((goesOn, level) => (
        <i class={[goesOn && 'on', cell && level === branches.length - 1 && 'turn'].filter(Boolean).join(' ')} />
      ))}
      {cell && <Operator cell={cell} anchors={anchors} />}
    </div>
  );
}

function Operator({ cell, anchors }: { cell: Cell; anchors: Anchors }): VNode {
  const { file, lines, kind, status, label, timeShare } = cell;
  const at = anchors(lines.map((line) => ({ file, line })));
  const tags = tagsOf(cell);
  return (
    <>
      <span class={`node ${kind} ${tags.length > 0 ? status : 'plain'}`} data-at={at} title={`${file}:${lines[0]}`}>
        {label}
        {tags.map((tag) => (
          <em>{tag}</em>
        ))}
      </span>
      <span class="numbers">
        {rowsText(cell)}
        {timeShare !== undefined && (
          <>
            <span class="time">{timeText(cell)}</span>
            <span class="bar" style={`--share:${(timeShare * 100).toFixed(1)}%`} />
          </>
        )}
      </span>
    </>
  );
}
