import { groupBy, lazy } from '../collections.js';
import { contains, type Leaf, leavesUnder, type Skeleton } from '../plan/skeleton.js';
import { ABSENT, type Domains } from './candidates.js';
import type { TableKeys } from './keys.js';
import type { Solution } from './solver.js';
import type { Unit } from './units.js';

/** `mayStandBy` picks the units that are bystanders. `amongViews`: a leaf that no unit claims may lie in a view. */
export type BystanderTest = (
  solution: Solution,
  mayStandBy: (unit: Unit) => boolean,
  amongViews: boolean,
) => (leaf: Leaf) => boolean;

/**
 * A bystander may land inside a hinted join without spoiling it, because no hint of that block can place it.
 *
 *     SELECT … FROM a, b WHERE a.x IN (SELECT x FROM c)    -- LEADING(a b) holds in ((a semi-join c) b)
 */
export function bystanderTest(skeleton: Skeleton, keys: TableKeys, domains: Domains): BystanderTest {
  const claimsOn = lazy(() => {
    const relations = [...domains].filter(([{ key, hash }]) => key !== undefined || hash === 0);
    const claims = relations.flatMap(([unit, domain]) =>
      domain.flatMap((part) => (part === ABSENT ? [] : leavesUnder(skeleton, part).map((leaf) => ({ unit, leaf })))),
    );
    return groupBy(claims, ({ leaf }) => leaf);
  });
  return (solution, mayStandBy, amongViews) => (leaf) => {
    const mayBe = (unit: Unit): boolean =>
      solution(unit)?.some((part) => part !== ABSENT && contains(part, leaf)) ?? false;
    const owners =
      claimsOn()
        .get(leaf)
        ?.map(({ unit }) => unit)
        .filter(mayBe) ?? [];
    if (owners.length === 0) return amongViews || keys.ofLeaf(leaf) === undefined;
    return owners.every(mayStandBy);
  };
}
