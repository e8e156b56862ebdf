import { canBroadcast } from '../../plan/joins.js';
import type { Distribution, JoinMethod, Movement, ScanMethod } from '../../plan/types.js';
import { detailAfter, detailMatch } from '../detail-lines.js';
import { ANY_DISTRIBUTION, joinTypeIn, keyedJoin, nestedLoop } from '../mpp-joins.js';
import { splitBracketed, unqualified } from '../mpp-values.js';
import type { Printed } from '../printed-tree.js';
import { finishingAggregate, type Role, type RoleRule, SOURCE, tableScan, UNKNOWN } from '../roles.js';

const MODES: Readonly<Record<string, Distribution>> = {
  BROADCAST: 'broadcast',
  PARTITIONED: 'shuffle',
  'BUCKET_SHUFFLE(S)': 'shuffle-reused',
  BUCKET_SHUFFLE: 'bucket-shuffle',
  COLOCATE: 'colocate',
};
const MODE = /\b(?:BROADCAST|PARTITIONED|BUCKET_SHUFFLE(?:\(S\))?|COLOCATE)/;

/** EXPLAIN ANALYZE has the type and the mode in the operator's title. */
function joinOp(join: Printed): string {
  return detailAfter(join, 'join op:') ?? join.head;
}

function distributionsOf(join: Printed): readonly Distribution[] {
  const named = MODES[MODE.exec(joinOp(join))?.[0] ?? ''];
  // Old releases print no mode for a colocated join.
  if (detailAfter(join, 'colocate:') !== 'true') return named ? [named] : ANY_DISTRIBUTION;
  return named && named !== 'colocate' ? [named, 'colocate'] : ['colocate'];
}

export function joinOnKeys(method: JoinMethod): RoleRule {
  return (join) => keyedJoin(method, joinTypeIn(joinOp(join)), distributionsOf(join));
}

export function loopJoin(join: Printed): Role {
  return nestedLoop(joinTypeIn(joinOp(join)));
}

const PARTITIONING = /^(?:OutPut Partition: |PartitionType: )?(?<name>RANDOM|[A-Z_]*PARTITIONED)\b/;

/** An unpartitioned stream goes to every node that reads it: all of them under a broadcast join, else just one. */
export const exchange: RoleRule = (printed, _inputs, above) => {
  const partitioning = detailMatch(printed, PARTITIONING)?.name;
  let movement: Movement = partitioning && partitioning !== 'RANDOM' ? 'shuffle' : 'unknown';
  if (partitioning === 'UNPARTITIONED') movement = isBroadcastSide(printed, above.at(-1)) ? 'broadcast' : 'gather';
  return { kind: 'exchange', movement };
};

const ON_KEYS = /HASH|MERGE/;

function isBroadcastSide(side: Printed, parent: Printed | undefined): boolean {
  if (parent?.children[1] !== side || !parent.operator.endsWith('JOIN')) return false;
  if (!ON_KEYS.test(parent.operator)) return canBroadcast(joinTypeIn(joinOp(parent)));
  return distributionsOf(parent).includes('broadcast');
}

export const aggregate: RoleRule = ({ head }, inputs) => {
  if (head.includes('serialize')) return { kind: 'aggregate', stage: 'partial' };
  return head.includes('merge') ? { kind: 'aggregate', stage: 'final' } : finishingAggregate(inputs);
};

/** An operator that makes its own rows says so in its details. With neither details nor inputs it was cut off. */
export function detailedSourceOr(role: Role): RoleRule {
  return ({ details }, inputs) => (inputs.length === 0 && details.length > 0 ? SOURCE : role);
}

export function sort(printed: Printed): Role {
  return { kind: detailAfter(printed, 'limit:') === undefined ? 'sort' : 'limit' };
}

/** EXPLAIN ANALYZE doubles the colon. */
const TABLE = /^(?:TABLE|[Tt]able):(?: :)? (?<name>[^,]+)/;
const ROLLUP = /(?:^|, )[Rr]ollup: (?<name>[^,]+)/;

export function scan(method: ScanMethod): RoleRule {
  return (printed) => {
    const [name, bracketed] = splitBracketed(detailMatch(printed, TABLE)?.name ?? '');
    const rollup = bracketed ?? detailMatch(printed, ROLLUP)?.name;
    const role = tableScan(unqualified(name), method, rollup === 'null' ? undefined : rollup);
    return detailAfter(printed, 'MaterializedView:') === 'true' ? { ...role, rewritten: true } : role;
  };
}

const SCAN_NAME = /scan/i;
export const fullScan: RoleRule = scan('seq');

/** Each connector has a scan operator of its own, and new ones keep coming. */
export const scanOrUnknown: RoleRule = (printed, inputs, above) => {
  const readsTable = inputs.length === 0 && (SCAN_NAME.test(printed.operator) || detailMatch(printed, TABLE));
  return readsTable ? fullScan(printed, inputs, above) : UNKNOWN;
};
