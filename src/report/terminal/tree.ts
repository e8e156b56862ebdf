import stringWidth from 'string-width';
import { oneLine } from '../text.js';
import { type Cell, foldLabel, layOut, rowsText, type Side, type Stretch, type TreeLine, timeText } from '../tree.js';
import type { Drawing, Tone } from '../types.js';
import { GAP, padded, type Screen, widest } from './screen.js';

const BAR_WIDTH = 10;
const DIVIDER = ' │ ';
const STATUS_MARKS: Readonly<Record<Cell['status'], readonly [mark: string, tone?: Tone]>> = {
  same: [' '],
  changed: ['~', 'warn'],
  added: ['+', 'good'],
  removed: ['-', 'bad'],
};

/** Two plans stand side by side where they fit, and one above the other where they do not. */
export function treeLines(drawing: Drawing, screen: Screen): string[] {
  const stretches = layOut(drawing);
  const folds = (stretch: Stretch): string => screen.paint.dim(`… ${foldLabel(stretch, drawing)}`);
  const draw = (line: (line: TreeLine) => string | undefined): string[] =>
    stretches.flatMap((stretch) =>
      stretch.folded ? folds(stretch) : stretch.lines.flatMap((each) => line(each) ?? []),
    );
  const visible = stretches.flatMap(({ folded, lines }) => (folded ? [] : lines));
  if (!drawing.before) return draw(measuredRow(visible, screen));

  const title = (side: Side): string => screen.paint.bold(oneLine(`${side}: ${drawing[side]?.file}`));
  const row = (line: TreeLine, side: Side): string | undefined => line[side] && comparedRow(line[side], screen);
  const widthOf = (side: Side): number => widest([title(side), ...visible.map((line) => row(line, side) ?? '')]);
  const left = widthOf('before');
  if (left + DIVIDER.length + widthOf('after') > screen.width) {
    const whole = (side: Side): string[] => [title(side), ...draw((line) => row(line, side))];
    return [...whole('before'), '', ...whole('after')];
  }
  const beside = (before = '', after = ''): string =>
    (padded(before, left) + screen.paint.dim(DIVIDER) + after).trimEnd();
  return [beside(title('before'), title('after')), ...draw((line) => beside(row(line, 'before'), row(line, 'after')))];
}

function guides({ branches }: Cell, { paint }: Screen): string {
  const through = branches.slice(0, -1).map((goesOn) => (goesOn ? '│ ' : '  '));
  const own = branches.slice(-1).map((goesOn) => (goesOn ? '├ ' : '└ '));
  return paint.dim([...through, ...own].join(''));
}

function comparedRow(cell: Cell, screen: Screen): string {
  const [mark, tone] = STATUS_MARKS[cell.status];
  const tinted = (text: string): string => (tone ? screen.tinted(tone, text) : text);
  return `${tinted(mark)} ${guides(cell, screen)}${tinted(oneLine(cell.label))}`;
}

/** Makes the rows of a single plan: its operators, then their numbers in columns. */
function measuredRow(lines: readonly TreeLine[], screen: Screen): (line: TreeLine) => string | undefined {
  const cells = lines.flatMap(({ after }) => after ?? []);
  const name = (cell: Cell): string => guides(cell, screen) + oneLine(cell.label);
  const rowsWidth = widest(cells.map(rowsText));
  const timeWidth = widest(cells.map(timeText));
  const numbers = (cell: Cell): string[] => [
    ...(rowsWidth > 0 ? [screen.paint.dim(padded(rowsText(cell), rowsWidth))] : []),
    ...(timeWidth > 0 ? [`${timeText(cell).padStart(timeWidth)} ${screen.paint.cyan(bar(cell))}`] : []),
  ];
  const room = screen.width - widest(cells.map((cell) => GAP + numbers(cell).join(GAP)));
  const nameWidth = Math.min(widest(cells.map(name)), room);
  return ({ after: cell }) => {
    if (!cell) return undefined;
    const line = [padded(name(cell), nameWidth), ...numbers(cell)].join(GAP);
    if (cell.tags.length === 0) return line.trimEnd();
    const tags = screen.tinted('warn', `▲ ${cell.tags.join(', ')}`);
    if (stringWidth(line + GAP + tags) <= screen.width) return line + GAP + tags;
    return `${line.trimEnd()}\n${' '.repeat(nameWidth) + GAP}${tags}`;
  };
}

function bar({ timeShare = 0 }: Cell): string {
  const eighths = Math.round(timeShare * BAR_WIDTH * 8);
  const partial = ' ▏▎▍▌▋▊▉'.charAt(eighths % 8).trim();
  return ('█'.repeat(Math.floor(eighths / 8)) + partial).padEnd(BAR_WIDTH);
}
