import { present } from '../../collections.js';
import { enforceLimit } from '../../limits.js';
import type { Conditions, Facts } from '../../plan/facts.js';
import type { PlanNode } from '../../plan/types.js';
import type { Boundaries } from '../boundaries.js';
import type { Gap } from '../damage.js';
import { detailMatch } from '../detail-lines.js';
import { conjunctsAfter } from '../fragments/details.js';
import { commonOperators } from '../fragments/operators.js';
import {
  aggregate,
  detailedSourceOr,
  fullScan,
  joinOnKeys,
  loopJoin,
  scan,
  scanOrUnknown,
} from '../fragments/rules.js';
import { type Fragment, type Send, stitch } from '../fragments/stitch.js';
import { millisecondsIn, numberIn } from '../mpp-values.js';
import type { PlanText } from '../plan-text.js';
import { sliceOf } from '../plan-text.js';
import {
  type Layout,
  noOperators,
  opensWith,
  type PlanNote,
  type Printed,
  readIndentedIfAny,
  secondPlan,
} from '../printed-tree.js';
import type { ParsedPlan, PlanReader } from '../reader.js';
import { assemble, PASS, type RoleRule, ruleFrom, SOURCE } from '../roles.js';
import { estimatesOf } from './estimates.js';

const OPENING = /^\s*(?:Summary\s*$|Fragment 0\s*$)/;
const HEADING = /^\s*Fragment \d+\s*$/;
/** Past the `<PROBE>` or `<BUILD>` tag, and the symbol that a running query has. */
const TITLE = /^[^A-Z<]*(?:<\w+> )?[^A-Z]*(?<name>\w*)/;
const LAYOUT: Layout = {
  lead: /[ │]*[└├]──/y,
  nameOf: (head) => TITLE.exec(head)?.groups?.name ?? '',
  step: 3,
  detailLead: /[ │]+/y,
  openBranch: /[│├]/,
};

export const analyzeRule: RoleRule = ruleFrom(
  {
    ...commonOperators,
    OLAP_SCAN: fullScan,
    META_SCAN: scan('meta'),
    BINLOG_SCAN: scan('binlog'),
    HASH_JOIN: joinOnKeys('hash'),
    MERGE_JOIN: joinOnKeys('merge'),
    NEST_LOOP_JOIN: loopJoin,
    MERGE_EXCHANGE: { kind: 'exchange', movement: 'gather' },
    AGGREGATION: aggregate,
    ANALYTIC_EVAL: { kind: 'window' },
    TOP_N: { kind: 'limit' },
    PARTITION_TOP_N: { kind: 'sort' },
    EMPTY_SET: SOURCE,
    FILE_SCAN: SOURCE,
    TABLE_FUNCTION: detailedSourceOr(PASS),
    PROJECT: PASS,
    DECODE: PASS,
    REPEAT: PASS,
    ASSERT_NUM_ROWS: PASS,
  },
  scanOrUnknown,
);

const DESTINATIONS = /^\W*(?:DATA_STREAM|\w+_CAST_DATA)_SINK \(ids?=\[?(?<ids>[\d, ]*)/;

/** The top of each fragment's tree is its sink. */
function fragmentUnder(sink: Printed, notes: PlanNote[]): Fragment {
  const ids = DESTINATIONS.exec(sink.head)?.groups?.ids;
  if (ids === undefined) for (const text of [sink.head, ...sink.details]) notes.push({ line: sink.line, text });
  const sends: Send[] = [];
  for (const [id] of ids?.matchAll(/\d+/g) ?? []) {
    enforceLimit('operators', sends.push({ exchange: Number(id), sink }), sink.line);
  }
  return { root: sink.children[0], sends, shared: sink.operator.includes('_CAST_') ? sink : undefined };
}

function read(text: PlanText): ParsedPlan {
  const notes: PlanNote[] = [];
  const fragments: Fragment[] = [];
  let gap: Gap | undefined;
  let from = 0;
  for (let to = 1; to <= text.lines.length; to++) {
    if (to < text.lines.length && !HEADING.test(text.lines[to] as string)) continue;
    if (fragments.length > 0 && OPENING.test(text.lines[from] as string)) throw secondPlan(text.numbers[from] ?? 0);
    const part = readIndentedIfAny(sliceOf(text, from, to), LAYOUT);
    for (const note of part.notes) notes.push(note);
    if (part.root) enforceLimit('operators', fragments.push(fragmentUnder(part.root, notes)), part.root.line);
    gap ??= part.gap;
    from = to;
  }
  const plan = stitch(fragments, notes);
  if (!plan) throw noOperators(text);
  const reading = assemble({ ...plan, gap: gap ?? plan.gap }, analyzeRule, ['starrocks']);
  const time = notes.map((note) => QUERY_TIME.exec(note.text)?.groups?.time).find(Boolean);
  return time ? { ...reading, totalTimeMs: millisecondsIn(time) } : reading;
}

/** From a thousand up, the exact count follows a rounded one: `957.054K (957054)`. */
const OUTPUT_ROWS = /^OutputRows: (?:\S+ \()?(?<rows>\d+)\)?$/;
const TOTAL_TIME = /^TotalTime: (?<time>\d\S{0,40})/;
/** The summary's. That of the result sink is followed by its share. */
const QUERY_TIME = /^TotalTime: (?<time>\d\S{0,40})$/;

function facts(node: PlanNode): Facts {
  const time = detailMatch(node, TOTAL_TIME)?.time;
  return present({
    ...estimatesOf(node),
    actualRows: numberIn(detailMatch(node, OUTPUT_ROWS)?.rows),
    ownTimeMs: time ? millisecondsIn(time) : undefined,
  });
}

function conditions(node: PlanNode): Conditions {
  // A long list ends in an ellipsis.
  const listed = (label: RegExp): string[] => conjunctsAfter(node, label).filter((conjunct) => conjunct !== '...');
  return { keys: listed(/^EqJoinConjuncts: /), keysFollowInputs: true, filters: listed(/^Predicates: /) };
}

const BOUNDARIES: Boundaries = {
  opens: (text, next) => text === 'Summary' && /^(?:QueryId|Attention):/.test(next),
  continues: (text) => /^(?:Fragment \d|[│└├])/.test(text),
  owns: (text) => /^(?:Fragment \d+$|[│ ]*[└├]──[^─]|│ {2}[^ Q])/.test(text),
};

export const starrocksAnalyzeReader: PlanReader = {
  boundaries: [BOUNDARIES],
  printsOwnTimes: true,
  recognises: (text) => opensWith(text, OPENING),
  read,
  facts,
  conditions,
};
