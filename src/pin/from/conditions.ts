import { unique } from '../../collections.js';
import { conjunctRanges } from '../../sql/conjuncts.js';
import type { Range } from '../../sql/token-stream.js';
import type { WrittenJoin } from '../../sql/types.js';
import { listed } from '../../words.js';
import { canBeRead, isQualified, withColumns } from './columns.js';
import { addImpliedEqualities } from './equalities.js';
import { isMovable } from './obstacles.js';
import { halvesOf, hullOf, includes, isSame, sizeOf, smallest } from './ranges.js';
import { hasBystanders } from './schema.js';
import type { ColumnRef, Condition, NewFrom, NewJoin, Obstacle, PlannedStep, Reordering } from './types.js';

/**
 * Gives each of the plan's joins its type and its conditions, so that the result stays the same.
 *
 * An outer join adds columns to each row of its preserved side, whatever else that row was joined with before. So it
 * may stand anywhere above the relations that its ON reads, provided that its nullable side stays one piece. The other
 * conditions only filter. Each goes to the lowest inner join that has its columns, without entering or leaving a
 * nullable side.
 */
export function placeConditions(reordering: Reordering): NewFrom | Obstacle {
  const { block, run, cover } = reordering;
  const outerJoins = block.joins.filter(({ type }) => type !== 'inner' && type !== 'cross');
  const joins: NewJoin[] = run.steps.map((step) => ({ step, type: 'inner', on: [] }));
  const places = new Map<WrittenJoin | undefined, NewJoin>();
  for (const outer of outerJoins) {
    const at = joins.findIndex(({ step }) => typeAt(step, outer, reordering));
    const { step, type } = joins[at] ?? {};
    if (!step || type !== 'inner') return { since: 'the plan has moved tables into or out of an outer join' };
    joins[at] = { step, type: typeAt(step, outer, reordering) ?? type, on: [] };
    places.set(outer, joins[at]);
  }

  const nullable = outerJoins.flatMap(nullableSides).map(cover);
  const sideOf = (range: Range): Range | undefined => smallest(nullable.filter((side) => includes(side, range)));
  const inner = joins.filter(({ type }) => type === 'inner').map((join) => ({ join, side: sideOf(join.step) }));
  const whole = { from: 0, to: block.relations.length };
  const where: Condition[] = [];
  const filters: { condition: Condition; side?: Range }[] = [];

  for (const { condition, written } of conditionsOf(reordering)) {
    const side = sideOf(cover(condition.scope));
    const needed = hullOf(condition.columns.map(({ within }) => within ?? cover(condition.scope)));
    const own = places.get(written);
    const lowest = own ?? inner.find((one) => one.side === side && includes(one.join.step, needed))?.join;
    const join = written || linksRelations(condition, reordering) ? lowest : undefined;
    if (!own) filters.push({ condition, side });
    const unknown = condition.columns.filter((column) => !canBeRead(column, join?.step ?? whole, reordering));
    if (unknown.length > 0) return tablesUnknown(unknown);
    if (!join && side) return { since: 'the plan leaves no place for a condition inside an outer join' };
    (join?.on ?? where).push(condition);
  }

  addImpliedEqualities(inner, filters, reordering);
  // A hint on a join that lacks its keys could make it a cross join. One above a subquery's join gets no hint.
  const needsKeys = ({ step }: NewJoin): boolean =>
    step.join.node.method !== 'nested-loop' && !hasBystanders(step, run);
  if (!inner.some(({ join }) => join.on.length === 0 && needsKeys(join))) return { joins, where };
  const unknown = where.flatMap(({ columns }) => (columns.length > 1 ? columns.filter(({ within }) => !within) : []));
  return unknown.length > 0
    ? tablesUnknown(unknown)
    : { since: 'it has no condition for one of the joins of the plan' };
}

function conditionsOf(reordering: Reordering): { condition: Condition; written?: WrittenJoin }[] {
  const { block, stream } = reordering;
  const where = block.clauses.find(({ name }) => name === 'where');
  const pieces = [
    ...block.joins.flatMap((written) =>
      written.on ? conjunctRanges(stream, written.on).map((tokens) => ({ tokens, scope: written, written })) : [],
    ),
    ...(where ? conjunctRanges(stream, where) : []).map((tokens) => ({
      tokens,
      scope: { from: 0, to: block.relations.length },
      written: undefined,
    })),
  ];
  return withColumns(pieces, reordering).map((condition, at) => ({ condition, written: pieces[at]?.written }));
}

function nullableSides(join: WrittenJoin): Range[] {
  const [left, right] = halvesOf(join);
  if (join.type === 'full') return [left, right];
  return [join.type === 'left' ? right : left];
}

/** What an outer join is called if it is written as this step; undefined where the step lacks its nullable sides. */
function typeAt(step: PlannedStep, outer: WrittenJoin, { cover }: Reordering): NewJoin['type'] | undefined {
  const at = nullableSides(outer).map((side) =>
    halvesOf(step).findIndex((half) => sizeOf(half) === sizeOf(side) && isSame(half, cover(side))),
  );
  if (at.includes(-1)) return undefined;
  if (outer.type === 'full') return 'full';
  return at[0] === 0 ? 'right' : 'left';
}

/** Only these leave WHERE. The engine pushes a filter on one table down by itself. */
function linksRelations({ tokens, columns }: Condition, reordering: Reordering): boolean {
  const first = columns[0]?.within;
  if (!first || columns.some(({ within }) => !within) || !isMovable(tokens, reordering)) return false;
  return columns.some(({ within = first }) => !isSame(within, first));
}

function tablesUnknown(columns: readonly ColumnRef[]): Obstacle {
  if (columns.every(({ tokens }) => isQualified(tokens))) {
    return { since: 'the plan joins a table before those that its ON reads' };
  }
  const names = unique(columns.flatMap(({ name, tokens }) => (isQualified(tokens) ? [] : [name])));
  return { since: `nothing shows which table has ${listed(names)}; qualify the columns, or pass --schema` };
}
