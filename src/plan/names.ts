import type { PlanNode } from './types.js';

/** The relations that the SQL declares, by name. */
export type Declared = ReadonlyMap<string, readonly { readonly table?: string }[]>;

export type NameLeaf = (node: PlanNode, underAppend: boolean) => string;

const NUMBERED_CTE = /^(?:cte#)?(?<number>\d+)$/;
const EXPLAIN_SUFFIX = /_\d+$/;

/** The name that the plan prints for a relation, if the node is one. */
export function printedName(node: PlanNode): string | undefined {
  switch (node.kind) {
    case 'cte-scan':
      return node.alias ?? (NUMBERED_CTE.test(node.cte) ? undefined : node.cte);
    case 'scan':
    case 'source':
    case 'subquery':
    case 'modify':
      return node.alias ?? node.table;
    default:
      return undefined;
  }
}

/**
 * EXPLAIN makes the names of repeats and partitions unique with `_1`, `_2`, which no hint can use. A user may write
 * `t_1` too, so a suffix goes only where the SQL or the rest of the plan shows that EXPLAIN added it.
 */
export function leafNamer(nodes: readonly PlanNode[], declared: Declared | undefined): NameLeaf {
  const printed = new Set(nodes.map(printedName));
  return (node, underAppend) => {
    const name =
      printedName(node) ?? (node.kind === 'cte-scan' ? node.cte.replace(NUMBERED_CTE, 'CTE $<number>') : node.operator);
    if (!('alias' in node) || node.alias === undefined || declared?.has(name)) return name;
    const stem = name.replace(EXPLAIN_SUFFIX, '');
    const isOwnTable = 'table' in node && node.table === stem;
    return stem && (underAppend || isOwnTable || printed.has(stem) || declared?.has(stem)) ? stem : name;
  };
}
