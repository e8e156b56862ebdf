import type { Boundaries } from '../../explain-parsers/boundaries.js';
import { sliceOf } from '../../explain-parsers/plan-text.js';
import { MODIFIES, POSTGRES_TREE } from '../../explain-parsers/postgres/boundaries.js';
import { isBoundary } from '../boundary.js';
import { unquoted } from '../cells.js';
import { cellAt, planAt } from '../forms.js';
import { rowCount } from '../landmarks.js';
import { indentOf, lineAt, mapLines, type NumberedLines, type Parsed, textAt } from '../source.js';
import { type Extent, extentOf } from './extent.js';
import { type ResultSet, withFooter } from './framing.js';
import { pastHeader } from './header.js';

/** Rows with nothing around them but quotes: psql aligned, unaligned and CSV, mysql's batch mode, a copied grid. */
export function readPlain(source: NumberedLines, at: number): Parsed<ResultSet> | undefined {
  const start = pastHeader(source, at);
  const headed = start > at;
  const plan = planAt(source, start) ?? (headed ? unknownPlan(source, start) : undefined);
  if (!plan) return undefined;
  const end =
    (headed ? countedEnd(source, plan.root, plan.form) : undefined) ?? uncountedEnd(source, plan.root, plan.form);
  return withFooter(source, end, { rows: mapLines(sliceOf(source, start, end), unquoted) });
}

/** Whatever stands under EXPLAIN's header is for the parsers to judge. */
function unknownPlan(source: NumberedLines, root: number): { form: Boundaries; root: number } | undefined {
  const text = textAt(source, root);
  return text === '' || isBoundary(text) ? undefined : { form: POSTGRES_TREE, root };
}

/** Under a header, a row count takes in every line above it, and so all the roots that rule actions give. */
function countedEnd(source: NumberedLines, root: number, form: Boundaries): number | undefined {
  let last = extentOf(source, root, form);
  while (form === POSTGRES_TREE && isFollowedByRoot(source, last)) last = extentOf(source, last.stop, form);
  return rowCount(textAt(source, last.stop)) === undefined ? undefined : last.stop;
}

/** Two roots are two plans, unless they modify different tables or psql's padding shows the blank line to be a row. */
function uncountedEnd(source: NumberedLines, root: number, form: Boundaries): number {
  const padded = indentOf(lineAt(source, root)) === 1;
  const target = targetOf(source, root);
  let last = extentOf(source, root, form);
  while (form === POSTGRES_TREE && isFollowedByRoot(source, last)) {
    const next = targetOf(source, last.stop);
    const isAction = padded ? lineAt(source, last.end) === ' ' : target && next && next !== target;
    if (!isAction) break;
    last = extentOf(source, last.stop, form);
  }
  return last.end;
}

function isFollowedByRoot(source: NumberedLines, { end, stop }: Extent): boolean {
  const gap = source.lines.slice(end, stop);
  const onlyBlank = gap.length > 0 && gap.every((line) => unquoted(line).trim() === '');
  return onlyBlank && planAt(source, stop)?.form === POSTGRES_TREE;
}

function targetOf(source: NumberedLines, root: number): string | undefined {
  const text = cellAt(source, root);
  return MODIFIES.test(text) ? text.split(' ', 3).join(' ') : undefined;
}
