import type { Demand, DemandOf } from '../../hints/demands.js';
import type { DecisionKind } from '../../plan/decisions.js';
import type { HintKind } from '../outcome.js';
import { gather, noGather } from './advice-gather.js';
import { advisedOrder, innerSide } from './advice-joins.js';
import { advisedScan, foreignJoin, notScanned, partitionwise } from './advice-scans.js';
import { semijoin } from './advice-semijoin.js';
import { disableIndex } from './disable-index.js';
import { joinMethod } from './join-method.js';
import { joinOrder } from './join-order.js';
import { materializedView } from './materialized-view.js';
import { memoize } from './memoize.js';
import { movement } from './movement.js';
import { parallel } from './parallel.js';
import { preAggregation } from './pre-aggregation.js';
import { rows } from './rows.js';
import { runtimeFilter } from './runtime-filter.js';
import { saltedDistinct } from './salted-distinct.js';
import { scan } from './scan.js';
import { setting } from './setting.js';
import { tableAccess } from './table-access.js';
import { invisible, rule } from './unseen.js';
import { window } from './window.js';
import { writtenJoin } from './written-join.js';
import { writtenOrder } from './written-order.js';

const HINT_KINDS: { readonly [K in Demand['kind']]: HintKind<DemandOf<K>> } = {
  scan,
  'disable-index': disableIndex,
  'table-access': tableAccess,
  parallel,
  'join-method': joinMethod,
  memoize,
  'runtime-filter': runtimeFilter,
  movement,
  rows,
  'join-order': joinOrder,
  'written-order': writtenOrder,
  'written-join': writtenJoin,
  setting,
  rule,
  'materialized-view': materializedView,
  window,
  'pre-aggregation': preAggregation,
  'salted-distinct': saltedDistinct,
  invisible,
  'advised-scan': advisedScan,
  'advised-order': advisedOrder,
  'inner-side': innerSide,
  gather,
  'no-gather': noGather,
  semijoin,
  partitionwise,
  'foreign-join': foreignJoin,
  'not-scanned': notScanned,
};

export function kindOf(demand: Demand): HintKind<Demand> {
  return HINT_KINDS[demand.kind] as HintKind<Demand>;
}

export function decidedBy(demand: Demand): readonly DecisionKind[] {
  const { decides } = kindOf(demand);
  return demand.kind === 'join-order' && demand.steps.some(({ wish }) => wish) ? [...decides, 'movement'] : decides;
}
