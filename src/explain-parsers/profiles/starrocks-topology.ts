import { groupBy, unique } from '../../collections.js';
import type { Pipeline } from './pipelines.js';
import { isHelper } from './starrocks-operators.js';

export interface TopologyNode {
  readonly id: number;
  readonly name: string;
  /** A join's probe side first. An exchange has the root of the fragment that sends to it. */
  readonly children: readonly number[];
}

const NODE = /\{"id":(?<id>\d+),"name":"(?<name>\w+)","properties":\{[^{}]*\},"children":\[(?<children>[\d,]*)\]\}/g;
const ROOT = /^\{"rootId":(?<id>\d+),.*\]\}$/;

/** The nodes of a whole `Topology`, the root first. */
export function topologyIn(json = ''): TopologyNode[] | undefined {
  const compact = json.replaceAll(' ', '');
  const root = ROOT.exec(compact)?.groups?.id;
  const nodes = Array.from(compact.matchAll(NODE), ({ groups: { id, name = '', children = '' } = {} }) => ({
    id: Number(id),
    name,
    children: children.match(/\d+/g)?.map(Number) ?? [],
  }));
  return root === undefined || nodes.length === 0 ? undefined : rootFirst(nodes, Number(root));
}

/** What `Topology` calls the node that a pipeline operator belongs to. */
const NODE_NAMES: readonly (readonly [RegExp, string])[] = [
  [/HASH_JOIN/, 'HASH_JOIN'],
  [/NESTLOOP_JOIN|CROSS_JOIN/, 'NEST_LOOP_JOIN'],
  [/MERGE_SORT_SOURCE|GLOBAL_PARALLEL_MERGE/, 'MERGE_EXCHANGE'],
  [/^EXCHANGE/, 'EXCHANGE'],
  [/AGGREGATE/, 'AGGREGATION'],
  [/PARTITION_TOPN/, 'PARTITION_TOP_N'],
  [/SORT|PARALLEL_MERGE/, 'SORT'],
  [/ANALYTIC/, 'ANALYTIC_EVAL'],
  [/^UNION/, 'UNION'],
  [/^EXCEPT/, 'EXCEPT'],
  [/^INTERSECT/, 'INTERSECT'],
  [/^DICT_DECODE/, 'DECODE'],
];

/** Profiles of older versions have no `Topology`. In a pipeline, each operator reads from the one after it. */
export function topologyOfPipelines(pipelines: readonly Pipeline[]): TopologyNode[] {
  const edges = pipelines.flatMap((pipeline) =>
    pipeline.slice(1).map((input, at) => [pipeline[at]?.id ?? 0, input.id] as const),
  );
  const inputs = groupBy(edges, ([reader]) => reader);
  /** Past the helpers that have ids of their own. */
  function inputsOf(id: number, seen: Set<number>): number[] {
    const direct = unique(inputs.get(id)?.map(([, input]) => input) ?? []).filter((input) => !seen.has(input));
    for (const input of direct) seen.add(input);
    return direct.flatMap((input) => (input < 0 ? inputsOf(input, seen) : input));
  }
  const operators = pipelines.flat().filter(({ id, name }) => id >= 0 && !isHelper(name));
  const nodes = Array.from(
    groupBy(operators, ({ id }) => id),
    ([id, own]) => ({
      id,
      name: NODE_NAMES.find(([mark]) => own.some(({ name }) => mark.test(name)))?.[1] ?? own[0].name,
      // The planner numbers a join's probe side before its build side.
      children: inputsOf(id, new Set([id])).sort((one, other) => one - other),
    }),
  );
  return rootFirst(
    nodes,
    nodes.reduce((most, { id }) => Math.max(most, id), 0),
  );
}

function rootFirst(nodes: readonly TopologyNode[], root: number): TopologyNode[] {
  return nodes.toSorted((one, other) => Number(other.id === root) - Number(one.id === root));
}
