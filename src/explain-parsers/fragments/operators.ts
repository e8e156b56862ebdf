import { PASS, type RoleRule, type RoleTable, ruleFrom, SOURCE } from '../roles.js';
import {
  aggregate,
  detailedSourceOr,
  exchange,
  fullScan,
  joinOnKeys,
  loopJoin,
  scan,
  scanOrUnknown,
  sort,
} from './rules.js';
import { LOOSE_FRAGMENTS, SHARED, SHARED_READ } from './stitch.js';

/** Those that stitching adds, and those that EXPLAIN ANALYZE names as EXPLAIN does. */
export const commonOperators: RoleTable = {
  [SHARED]: ({ details: [cte = ''] }) => ({ kind: 'cte', cte }),
  [SHARED_READ]: ({ details: [cte = ''] }) => ({ kind: 'cte-scan', cte }),
  [LOOSE_FRAGMENTS]: { kind: 'set-operation' },
  EXCHANGE: exchange,
  UNION: detailedSourceOr({ kind: 'set-operation' }),
  INTERSECT: { kind: 'set-operation' },
  EXCEPT: { kind: 'set-operation' },
  SELECT: { kind: 'filter' },
  SORT: sort,
  RAW_VALUES: SOURCE,
};

const operators: RoleTable = {
  ...commonOperators,
  OlapScanNode: fullScan,
  MetaScan: scan('meta'),
  CacheStatsScan: scan('cache-stats'),
  BinlogScanNode: scan('binlog'),
  'HASH JOIN': joinOnKeys('hash'),
  'MERGE JOIN': joinOnKeys('merge'),
  'NESTED LOOP JOIN': loopJoin,
  'NESTLOOP JOIN': loopJoin,
  'CROSS JOIN': loopJoin,
  'MERGING-EXCHANGE': { kind: 'exchange', movement: 'gather' },
  'LOCAL-EXCHANGE': { kind: 'exchange', movement: 'local' },
  AGGREGATE: aggregate,
  ANALYTIC: { kind: 'window' },
  'TOP-N': { kind: 'limit' },
  // These thin out the rows for a window and stand for no LIMIT in the query.
  'PARTITION-TOP-N': { kind: 'sort' },
  PartitionTopN: { kind: 'sort' },
  EMPTYSET: SOURCE,
  DataGenScanNode: SOURCE,
  FileScanNode: SOURCE,
  TVF_SCAN_NODE: SOURCE,
  METADATA_SCAN_NODE: SOURCE,
  TableValueFunction: detailedSourceOr(PASS),
  'TABLE FUNCTION NODE': detailedSourceOr(PASS),
  Project: PASS,
  Decode: PASS,
  CAPTURE_VERSION: PASS,
  REPEAT_NODE: PASS,
  MaterializeNode: PASS,
  'ASSERT NUMBER OF ROWS': PASS,
};

/** Doris puts a V, for vectorized, before each name. */
const vectorized = Object.fromEntries(Object.entries(operators).map(([name, entry]) => [`V${name}`, entry]));

export const fragmentRule: RoleRule = ruleFrom({ ...operators, ...vectorized }, scanOrUnknown);
