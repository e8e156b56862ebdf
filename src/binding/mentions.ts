import { groupBy, memoize } from '../collections.js';
import { type Column, equivalenceClasses, type Predicate, predicatesOf } from '../sql/conditions.js';
import type { Block } from '../sql/types.js';
import type { Unit } from './units.js';

/** A column as one block's conditions mention it. */
export interface Mention {
  readonly name: string;
  readonly block: Unit;
  /** The relation that qualifies it, where one does. */
  readonly owner?: Unit;
  readonly literals?: readonly string[];
}

/** What a statement's conditions say about its columns. */
export interface Mentions {
  /** Columns that are equal to one of this name, directly or through others; itself included. */
  equalTo(name: string): readonly { readonly mention: Mention; readonly equals: ReadonlySet<Mention> }[];
  /** Where a column of this name is tested. */
  testsOf(name: string): readonly Mention[];
  childrenOf(unit: Unit): readonly Unit[];
}

export function mentionsIn(units: readonly Unit[]): Mentions {
  const children = groupBy(units, ({ parent }) => parent);
  const namedIn = memoize((block: Unit) =>
    groupBy(children.get(block) ?? [], ({ relation }) => relation?.name.toLowerCase()),
  );
  const predicatesIn = memoize((block: Block): Predicate[] => block.conditions.flatMap(predicatesOf));
  const ownerOf = (block: Unit, qualifier: string | undefined): Unit | undefined => {
    if (qualifier === undefined) return undefined;
    for (let scope: Unit | undefined = block; scope; scope = scope.parent) {
      const [owner] = namedIn(scope).get(qualifier) ?? [];
      if (owner) return owner;
    }
    return undefined;
  };

  const keyColumns = new Map<string, Mention>();
  const keyColumn = (block: Unit, { qualifier, name }: Column): Mention => {
    const owner = ownerOf(block, qualifier);
    const id = `${(owner ?? block).index} ${owner ? '' : 'in'} ${name}`;
    if (!keyColumns.has(id)) keyColumns.set(id, { name, block, owner });
    return keyColumns.get(id) as Mention;
  };
  const links: Mention[][] = [];
  const tests: Mention[] = [];
  for (const block of units) {
    for (const { columns, literals, equatesColumns } of block.block ? predicatesIn(block.block) : []) {
      if (equatesColumns) links.push(columns.map((column) => keyColumn(block, column)));
      else {
        for (const { name, qualifier } of columns) {
          tests.push({ name, block, owner: ownerOf(block, qualifier), literals });
        }
      }
    }
  }
  const equalities = groupBy(
    Array.from(equivalenceClasses(links), ([mention, equals]) => ({ mention, equals })),
    ({ mention }) => mention.name,
  );
  const testsByName = groupBy(tests, ({ name }) => name);
  return {
    equalTo: (name) => equalities.get(name) ?? [],
    testsOf: (name) => testsByName.get(name) ?? [],
    childrenOf: (unit) => children.get(unit) ?? [],
  };
}
