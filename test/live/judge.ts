// Random pg_hint_plan hints, each with its own test on EXPLAIN (FORMAT JSON). It shares no code with the product.
import type { Dice } from './depot.js';

export interface JsonNode {
  'Node Type': string;
  'Relation Name'?: string;
  'Parent Relationship'?: string;
  'Index Name'?: string;
  'Parallel Aware'?: boolean;
  Alias?: string;
  Plans?: JsonNode[];
}

export interface RandomHint {
  text: string;
  holds(plan: JsonNode): boolean;
}

const SCANS = {
  SeqScan: ['Seq Scan'],
  IndexScan: ['Index Scan'],
  IndexOnlyScan: ['Index Only Scan'],
  BitmapScan: ['Bitmap Heap Scan'],
};
const JOINS = { HashJoin: 'Hash Join', MergeJoin: 'Merge Join', NestLoop: 'Nested Loop' };
const INDEXES = [
  'parcels_pkey',
  'parcels_weight',
  'parcels_sender',
  'senders_pkey',
  'senders_hub',
  'hubs_pkey',
  'vans_pkey',
];

const nodesOf = (node: JsonNode): JsonNode[] => [node, ...(node.Plans ?? []).flatMap(nodesOf)];
const inputsOf = ({ Plans = [] }: JsonNode) => Plans.filter((child) => !child['Parent Relationship']?.endsWith('Plan'));
const aliasOf = ({ Alias }: JsonNode) => Alias?.replace(/_\d+$/, '');
const aliasesUnder = (node: JsonNode): string[] => [aliasOf(node) ?? [], ...inputsOf(node).map(aliasesUnder)].flat();
const setOf = (aliases: string[]) => [...new Set(aliases)].sort().join();
const scansOf = (plan: JsonNode, alias: string) => nodesOf(plan).filter((node) => aliasOf(node) === alias);
const joinOf = (plan: JsonNode, aliases: string[]) =>
  nodesOf(plan).find(
    (node) => Object.values(JOINS).includes(node['Node Type']) && setOf(aliasesUnder(node)) === setOf(aliases),
  );

export function randomHint(
  { below, pick, chance, shuffled }: Dice,
  relations: { table: string; alias: string }[],
): RandomHint {
  const { table, alias } = pick(relations);
  const name = chance(8) ? pick([table, alias.toUpperCase()]) : alias;
  const some = shuffled(relations.map((one) => one.alias)).slice(0, 2 + below(relations.length - 1));
  const everyScan = (test: (scan: JsonNode) => boolean) => (plan: JsonNode) =>
    scansOf(plan, name).length > 0 && scansOf(plan, name).every(test);
  const [scan, types] = pick(Object.entries(SCANS));
  const [method, type] = pick(Object.entries(JOINS));
  const index = pick([...INDEXES.filter((one) => one.startsWith(table)), 'missing']);
  const ruledOut = scan === 'IndexScan' ? [...types, 'Index Only Scan'] : types;
  const prefixes = some.slice(1).map((_, at) => some.slice(0, at + 2));
  // f stands in a scalar subquery, which is planned apart.
  const isThere = (plan: JsonNode) => some.every((one) => one !== 'f' && scansOf(plan, one).length > 0);

  const onScans: RandomHint[] = [
    { text: `${scan}(${name})`, holds: everyScan((node) => types.includes(node['Node Type'])) },
    { text: `No${scan}(${name})`, holds: everyScan((node) => !ruledOut.includes(node['Node Type'])) },
    {
      text: `IndexScan(${name} ${index})`,
      holds: everyScan((node) => node['Node Type'] === 'Index Scan' && node['Index Name'] === index),
    },
    { text: `Parallel(${name} 2 hard)`, holds: everyScan((node) => node['Parallel Aware'] === true) },
    {
      text: `Set(enable_${method.toLowerCase()} off)`,
      holds: (plan) => nodesOf(plan).every((node) => node['Node Type'] !== type),
    },
  ];
  const onJoins: RandomHint[] = [
    { text: `${method}(${some.join(' ')})`, holds: (plan) => joinOf(plan, some)?.['Node Type'] === type },
    {
      text: `No${method}(${some.join(' ')})`,
      holds: (plan) => isThere(plan) && joinOf(plan, some)?.['Node Type'] !== type,
    },
    { text: `Leading(${some.join(' ')})`, holds: (plan) => prefixes.every((prefix) => joinOf(plan, prefix)) },
    {
      text: `Leading(${some.reduce((left, right) => `(${left} ${right})`)})`,
      holds: (plan) =>
        prefixes.every((prefix) => {
          const join = joinOf(plan, prefix);
          return join && setOf(aliasesUnder(inputsOf(join)[1])) === prefix.at(-1);
        }),
    },
    {
      text: `Memoize(${some.join(' ')})`,
      holds: (plan) => inputsOf(joinOf(plan, some) ?? { 'Node Type': '' })[1]?.['Node Type'] === 'Memoize',
    },
  ];
  return pick(some.length > 1 && chance(60) ? onJoins : onScans);
}
