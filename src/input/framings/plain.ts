import { isBoundary } from '../boundary.js';
import { unquoted } from '../cells.js';
import { cellAt, type Form, MODIFIES, POSTGRES_TREE, planAt } from '../forms.js';
import { rowCount } from '../landmarks.js';
import { type Found, indentOf, lineAt, mapLines, type Source, sliceOf, textAt } from '../source.js';
import { type Extent, extentOf } from './extent.js';
import { type ResultSet, withFooter } from './framing.js';
import { pastHeader } from './header.js';

/** Rows with nothing around them but quotes: psql aligned, unaligned and CSV, mysql's batch mode, a copied grid. */
export function readPlain(source: Source, at: number): Found<ResultSet> | undefined {
  const start = pastHeader(source, at);
  const headed = start > at;
  const plan = planAt(source, start) ?? (headed ? unknownPlan(source, start) : undefined);
  if (!plan) return undefined;
  const end = headed
    ? resultEnd(source, plan.root, plan.form, indentOf(lineAt(source, start - 1)))
    : extentOf(source, plan.root, plan.form).end;
  return withFooter(source, end, { rows: mapLines(sliceOf(source, start, end), unquoted) });
}

/** Whatever stands under EXPLAIN's header is for the parsers to judge. */
function unknownPlan(source: Source, root: number): { form: Form; root: number } | undefined {
  const text = textAt(source, root);
  return text === '' || isBoundary(text) ? undefined : { form: POSTGRES_TREE, root };
}

/**
 * Rule actions give one result set several roots, with a blank row between them. A row count shows that they belong
 * together, and so does psql's padding on that row. Otherwise two roots are two plans, unless they modify different tables.
 */
function resultEnd(source: Source, root: number, form: Form, margin: number): number {
  const first = extentOf(source, root, form);
  const targets = new Set([targetOf(source, root)]);
  let last = first;
  while (form === POSTGRES_TREE && isFollowedByRoot(source, last)) {
    targets.add(targetOf(source, last.stop));
    last = extentOf(source, last.stop, form);
  }
  if (rowCount(textAt(source, last.stop)) !== undefined) return last.stop;
  return targets.size > 1 || lineAt(source, first.end).length === margin + 1 ? last.end : first.end;
}

function isFollowedByRoot(source: Source, { end, stop }: Extent): boolean {
  const gap = source.lines.slice(end, stop);
  const onlyBlank = gap.length > 0 && gap.every((line) => unquoted(line).trim() === '');
  return onlyBlank && planAt(source, stop)?.form === POSTGRES_TREE;
}

function targetOf(source: Source, root: number): string | undefined {
  const text = cellAt(source, root);
  return MODIFIES.test(text) ? text.split(' ', 3).join(' ') : undefined;
}
