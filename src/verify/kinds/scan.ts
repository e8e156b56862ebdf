import { runInNewContext } from 'node:vm';
import { memoize } from '../../collections.js';
import type { DemandOf, ScanDemand } from '../../hints/demands.js';
import type { ScanMethod, ScanNode } from '../../plan/types.js';
import { SCAN_WORDS, USING } from '../../plan/wording.js';
import { listed } from '../../words.js';
import {
  allOf,
  fails,
  type HintKind,
  holds,
  inEveryPlace,
  likely,
  type Outcome,
  type Scene,
  unknown,
} from '../outcome.js';
import { type NamedScan, onScans } from '../scans.js';

const WHY_NOT: Readonly<Partial<Record<ScanMethod, string>>> = {
  index: 'no usable index fits its conditions or the order wanted',
  'index-only': 'no usable index holds all the columns that the query reads',
  bitmap: 'no usable index fits its conditions',
  tid: 'it has no condition on ctid',
};

/** Classes, word boundaries and options that PostgreSQL's patterns have and JavaScript's lack. */
const POSIX_ONLY = /\[\[[:=.]|\\[AZmMyY]|^\*\*\*|^\(\?[a-z]/;
const PATTERN_TIMEOUT_MS = 200;

function scanShown({ method, indexes }: ScanNode): string {
  return SCAN_WORDS[method] + (indexes.length > 0 ? `${USING}${listed(indexes)}` : '');
}

export const scan: HintKind<ScanDemand> = {
  decides: ['scan'],
  judge(demand, scene) {
    const isListed = memoize((index: string) =>
      demand.regexp ? matchesAny(demand.indexes, index) : demand.indexes.includes(index),
    );
    return onScans(demand, scene, (named) =>
      demand.negated ? avoids(demand, named.scan, scene) : uses(demand, named, isListed),
    );
  },
};

function avoids({ relation, method }: ScanDemand, node: ScanNode, { dialect }: Scene): Outcome {
  const shown = { shows: scanShown(node), nodes: [node] };
  if (node.method !== method && node.method !== dialect.alsoRuledOut[method]) return holds(shown.shows, shown.nodes);
  return likely(
    fails('other-scan', `${relation} is still read by ${shown.shows}: the planner had no other way to read it`, shown),
  );
}

function uses(
  demand: ScanDemand,
  { scan: node, viaParent }: NamedScan,
  isListed: (index: string) => boolean | undefined,
): Outcome {
  const { relation, method, indexes } = demand;
  const shown = { shows: scanShown(node), nodes: [node] };
  if (node.method !== method) {
    const named =
      indexes.length > 0 &&
      method !== 'index-only' &&
      `${listed(indexes, 'or')} does not exist on it, or does not fit its conditions`;
    const reason = method === 'index' && node.method === 'index-only' ? undefined : named || WHY_NOT[method];
    const nearMiss = method === 'index-only' && node.method === 'index';
    const remedy = nearMiss ? ({ how: 'replace', demand: { ...demand, method: node.method } } as const) : undefined;
    const failure = fails('other-scan', `${relation} is read by ${shown.shows}${reason ? `: ${reason}` : ''}`, {
      ...shown,
      remedy,
    });
    return reason ? likely(failure) : failure;
  }
  if (indexes.length === 0) return holds(shown.shows, shown.nodes);
  const fits = node.indexes.map(isListed);
  if (fits.length === 0)
    return unknown('not-in-this-form', `the plan does not say which index it uses on ${relation}`, shown.nodes);
  if (fits.includes(undefined))
    return unknown(
      'not-in-this-form',
      "the index pattern is one that only PostgreSQL's own matcher can apply",
      shown.nodes,
    );
  if (!fits.includes(false)) return holds(shown.shows, shown.nodes);
  if (viaParent) {
    return unknown(
      'not-in-this-form',
      `the method is right, but the partitions of ${relation} print their own index names`,
      shown.nodes,
    );
  }
  return fails('other-index', `${relation} is read by ${shown.shows}, which is not ${listed(indexes, 'or')}`, shown);
}

/** Undefined where a pattern cannot be applied here. The user's pattern runs under a time limit. */
function matchesAny(patterns: readonly string[], index: string): boolean | undefined {
  if (patterns.some((pattern) => POSIX_ONLY.test(pattern))) return undefined;
  try {
    return runInNewContext(
      'patterns.some((pattern) => new RegExp(pattern).test(index))',
      { patterns, index },
      { timeout: PATTERN_TIMEOUT_MS },
    );
  } catch {
    return undefined;
  }
}

export const disableIndex: HintKind<DemandOf<'disable-index'>> = {
  decides: ['scan'],
  judge: (demand, scene) =>
    onScans(demand, scene, ({ scan: node, viaParent }) => {
      const shown = { shows: scanShown(node), nodes: [node] };
      if (node.indexes.some((index) => demand.indexes.includes(index))) {
        return fails('other-index', `${demand.relation} is still read by ${shown.shows}`, shown);
      }
      return viaParent && node.indexes.length > 0
        ? unknown('not-in-this-form', `the partitions of ${demand.relation} print their own index names`, shown.nodes)
        : holds(shown.shows, shown.nodes);
    }),
};

export const tableAccess: HintKind<DemandOf<'table-access'>> = {
  decides: ['scan'],
  judge: ({ table, method }, { view }) =>
    inEveryPlace(view.binder.relations(table ? [[table]] : []), ({ operands }) =>
      allOf(
        operands
          .flat()
          .flatMap((part) => (part.kind === 'leaf' ? part.scans : []))
          .map((node) =>
            node.method === method
              ? holds(scanShown(node), [node])
              : fails('other-scan', `${table?.name} is read by ${scanShown(node)}`, {
                  shows: scanShown(node),
                  nodes: [node],
                }),
          ),
      ),
    ),
};
