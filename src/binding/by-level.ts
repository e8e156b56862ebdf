import { concat, firstOfEach, sole } from '../collections.js';
import { levelsWith, type Member, type QueryLevel, type QueryLevels } from '../levels/query-levels.js';
import { meetingPoint } from '../plan/skeleton.js';
import type { Block } from '../sql/types.js';
import type { OutlineBinder } from './by-outline.js';
import { type Binding, failing, isUnbound, type Places, type Unbound } from './types.js';

/**
 * Ties a join hint's names to a plan through the statement's query levels, because a plan need not show where a
 * subquery ends. Undefined where the plan's own names are enough.
 *
 *     FROM (SELECT * FROM orders o OFFSET 0) o JOIN users u ON …    -- HashJoin(o u) means the subquery
 */
export function bindByLevel(
  names: readonly string[],
  readings: readonly QueryLevels[],
  outline: () => OutlineBinder,
): Places | undefined {
  const fitting = readings.filter((reading) => levelsWith(reading, names).length > 0);
  const levels = fitting.find((reading) => levelsWith(reading, names).some((place) => place.every(sole))) ?? fitting[0];
  if (!levels) return undefined;
  const places = levelsWith(levels, names);
  const areTables = concat(concat(places)).every(({ body }) => !body);
  if (areTables && names.every((name) => levels.named.get(name)?.length === places.length)) return undefined;
  // The outline binder finds all the copies of a CTE's block at once.
  return firstOfEach(places, (place) => blockOf(place)).flatMap((place) => bindPlace(place, outline()));
}

function levelOf(place: readonly (readonly Member[])[]): QueryLevel {
  return place[0]?.[0]?.level as QueryLevel;
}

function blockOf(place: readonly (readonly Member[])[]): Block {
  return levelOf(place).from?.block as Block;
}

function bindPlace(place: readonly (readonly Member[])[], outline: OutlineBinder): Places {
  const block = blockOf(place);
  const isInPlan = ({ source }: Member): boolean =>
    outline.bindIn(block, [source]).some(([first]) => !(first && isUnbound(first) && first.failed));
  // A name is not ambiguous once the planner has removed its twin.
  const present = place.map((twins) => (twins.length > 1 && twins.some(isInPlan) ? twins.filter(isInPlan) : twins));
  const twice = present.find((twins) => twins.length > 1)?.[0]?.name;
  if (twice !== undefined) {
    return [[failing('ambiguous-name', `two relations on this query level are called "${twice}"; give one an alias`)]];
  }
  const members = concat(present);
  const others = levelOf(place).members.filter((member) => !members.includes(member));
  const sources = members.map(({ source }) => source);
  return outline.bindIn(block, sources).map((bindings) => asSubtrees(bindings, others));
}

/** Each member is one subtree. The level's `others` are no bystanders, even those that came out of an EXISTS. */
function* asSubtrees(bindings: Places[number], others: readonly Member[]): Generator<Binding | Unbound> {
  const names = new Set(others.map(({ name }) => name));
  for (const binding of bindings) {
    if (isUnbound(binding)) yield binding;
    else if (meetingPoint(concat(binding.operands))) {
      yield {
        operands: binding.operands.map((parts) => [meetingPoint(parts) ?? []].flat()),
        isBystander: (leaf) => !names.has(leaf.name) && binding.isBystander(leaf),
      };
    }
  }
}
