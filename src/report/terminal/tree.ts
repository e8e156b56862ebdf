import stringWidth from 'string-width';
import { oneLine } from '../text.js';
import { branchesOf, DEEPEST_INDENT, deepestOf } from '../tree/branches.js';
import { foldedRuns, foldLabel, isNotable, type LineRun } from '../tree/folds.js';
import { type DrawnOperator, isReordered, type PlanTree, treesOf } from '../tree/operators.js';
import { joinedText, levelText, rowsText, STATUS_MARKS, timeText } from '../tree/wording.js';
import type { Drawing, Tone } from '../types.js';
import { GAP, padded, type Screen, widest } from './screen.js';

const BAR_WIDTH = 10;
const DIVIDER = ' │ ';
/** A deeper tree has one column for each level, not two. */
const DEEPEST_WIDE_TREE = 16;
const STATUS_TONES: Readonly<Partial<Record<DrawnOperator['status'], Tone>>> = {
  changed: 'warn',
  added: 'good',
  removed: 'bad',
};

type RowPrinter = (operator: DrawnOperator) => string;

/** Two plans stand side by side where they fit, and one above the other where they do not. */
export function treeLines(drawing: Drawing, screen: Screen): string[] {
  const trees = treesOf(drawing);
  const [before, after] = trees;
  if (!after) return measuredLines(before, screen);

  const [left, right] = [comparedLines(before, screen), comparedLines(after, screen)];
  const width = widest(left);
  if (width + DIVIDER.length + widest(right) > screen.width) return [...left, '', ...right];
  const beside = (one = '', other = ''): string => (padded(one, width) + screen.paint.dim(DIVIDER) + other).trimEnd();
  // Two join orders share no shape, so lining their rows up would only tear both apart.
  if (isReordered(trees)) {
    return Array.from({ length: Math.max(left.length, right.length) }, (_, at) => beside(left[at], right[at]));
  }
  const [drawBefore, drawAfter] = [comparedRow(before, screen), comparedRow(after, screen)];
  const pairs = drawing.aligned.map((line) => [before.rows[line.before ?? -1], after.rows[line.after ?? -1]]);
  const runs = foldedRuns(pairs, (pair) => pair.some(isNotable));
  const draw = ([one, other]: (DrawnOperator | undefined)[]): string =>
    beside(one && drawBefore(one), other && drawAfter(other));
  return [beside(left[0], right[0]), ...linesOfRuns(runs, draw, true, screen)];
}

function linesOfRuns<T>(runs: LineRun<T>[], draw: (line: T) => string, compared: boolean, { paint }: Screen): string[] {
  return runs.flatMap((run) => (run.folded ? paint.dim(foldLabel(run, compared)) : run.lines.map(draw)));
}

function comparedLines(tree: PlanTree, screen: Screen): string[] {
  const title = screen.paint.bold(oneLine(`${tree.side}: ${tree.file}`));
  return [title, ...linesOfRuns(foldedRuns(tree.rows, isNotable), comparedRow(tree, screen), true, screen)];
}

function comparedRow(tree: PlanTree, screen: Screen): RowPrinter {
  const tinted = ({ status }: DrawnOperator, text: string): string => {
    const tone = STATUS_TONES[status];
    return tone ? screen.tinted(tone, text) : text;
  };
  const name = namer(tree, screen, tinted);
  return (operator) => `${tinted(operator, STATUS_MARKS[operator.status])} ${name(operator)}`;
}

function passingBranch({ rows }: PlanTree): (goesOn: boolean) => string {
  const gap = deepestOf(rows) <= DEEPEST_WIDE_TREE ? ' ' : '';
  return (goesOn) => (goesOn ? '│' : ' ') + gap;
}

/** Draws an operator's branches, its label and the tables that it joins. */
function namer(tree: PlanTree, { paint }: Screen, tinted = (_: DrawnOperator, label: string) => label): RowPrinter {
  const passing = passingBranch(tree);
  return (operator) => {
    const own = operator.depth <= DEEPEST_INDENT ? operator.depth - 1 : undefined;
    const guides = branchesOf(operator).map((goesOn, level) => {
      if (level === own) return goesOn ? '├ ' : '└ ';
      return passing(goesOn);
    });
    const joined = oneLine(joinedText(operator));
    const label = tinted(operator, oneLine(operator.label));
    return paint.dim(guides.join('') + levelText(operator)) + label + (joined && GAP + paint.dim(joined));
  };
}

/** A single plan: its operators, then their numbers in columns. */
function measuredLines(tree: PlanTree, screen: Screen): string[] {
  const runs = foldedRuns(tree.rows, isNotable);
  const shown = runs.flatMap(({ folded, lines }) => (folded ? [] : lines));
  const [name, passing] = [namer(tree, screen), passingBranch(tree)];
  const rowsWidth = widest(shown.map(rowsText));
  const timeWidth = widest(shown.map(timeText));
  const numbers = (operator: DrawnOperator): string[] => [
    ...(rowsWidth > 0 ? [screen.paint.dim(padded(rowsText(operator), rowsWidth))] : []),
    ...(timeWidth > 0 ? [`${timeText(operator).padStart(timeWidth)} ${screen.paint.cyan(bar(operator))}`] : []),
  ];
  const room = screen.width - widest(shown.map((operator) => GAP + numbers(operator).join(GAP)));
  const nameWidth = Math.min(widest(shown.map(name)), room);
  function draw(operator: DrawnOperator): string {
    const branches = [...branchesOf(operator), operator.children.some(({ isPartition }) => !isPartition)];
    const below = screen.paint.dim(branches.map(passing).join('').padEnd(nameWidth));
    const fits = (text: string): boolean => stringWidth(text.trimEnd()) <= screen.width;
    const withNumbers = (start: string): string => [start, ...numbers(operator)].join(GAP);
    const beside = withNumbers(padded(name(operator), nameWidth));
    // A long name would push its numbers off the screen, so they keep their columns on the next line.
    const isSplit = !fits(beside) && fits(withNumbers(below));
    const [head, line] = isSplit ? [`${name(operator)}\n`, withNumbers(below)] : ['', beside];
    if (operator.tags.length === 0) return head + line.trimEnd();
    const tags = screen.tinted('warn', `▲ ${operator.tags.join(', ')}`);
    return head + (fits(line + GAP + tags) ? line : `${line.trimEnd()}\n${below}`) + GAP + tags;
  }
  return linesOfRuns(runs, draw, false, screen);
}

function bar({ timeShare = 0 }: DrawnOperator): string {
  const eighths = Math.round(timeShare * BAR_WIDTH * 8);
  const partial = ' ▏▎▍▌▋▊▉'.charAt(eighths % 8).trim();
  return ('█'.repeat(Math.floor(eighths / 8)) + partial).padEnd(BAR_WIDTH);
}
