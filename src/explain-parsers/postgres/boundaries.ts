import type { Boundaries } from '../boundaries.js';
import { matchesAny } from '../plan-text.js';

export const ARROW: RegExp = /^->(?: {2}\S| ?[A-Z][a-z])/;
const ESTIMATE = /\((?:cost=|actual (?:time|rows)=|never executed)/;
/** Where a line was folded ahead of its estimates. */
export const COST_ALONE: RegExp = /^\((?:cost=|actual )/;
const SUBPLAN = /^(?:(?:Init|Sub)Plan\b|CTE \S)/;
const DETAIL =
  /^(?:[\w-]{1,20} ){0,3}(?:Cond|Key|Filter|Output|Disabled|Buffers|Planned|Searches|Fetches|Window|Replaces|Relations): /;
export const FOOTER: RegExp =
  /^(?:(?:Planning|Execution)(?: [Tt]ime)?:|JIT:|Settings:|Optimizer(?: status)?:|Total runtime:|Trigger .{1,200}: time=|S\w+ statistics:|\*? ?\(slice\d+\) {2}|\w+ Plan Advice:)/;
const HOLOGRES_REPORT = /^(?:\[(?:\d+:\d+ )?id=|ADVICE:|\[node id|Query id:|=+[a-z]+=+$|[\w -]{1,40} cost:\[)/;
/** Greenplum starts the later lines of an `Extra Text:` at the left margin. */
export const SEGMENT_TEXT: RegExp = /^\(seg-?\d+\) /;
const TREE_PARTS = [ARROW, DETAIL, SEGMENT_TEXT, FOOTER, SUBPLAN, HOLOGRES_REPORT];

const NAME = String.raw`(?:"[^"]{0,200}"|[^\s"]){1,200}`;
const WORDS = String.raw`[A-Z][\w-]{1,30}(?: \(?[A-Z][\w-]{1,30}\)?){0,7}`;
const OPERATOR = new RegExp(String.raw`^${WORDS}(?: (?:on|using|for) .*| \d+:\d+.*| {1,2}\((?:cost=.*|.*\)))?$`);
const SCAN = new RegExp(`^(?:[A-Z][a-z]+ ){1,4}Scan(?: Backward)?(?: using ${NAME})? on ${NAME}(?: ${NAME})?$`);

export const MODIFIES: RegExp = /^(?:Insert|Update|Delete|Merge) on /;
const OF_MODIFIED_TABLE = /^(?:(?:Foreign )?(?:Update|Delete|Merge) on |Conflict |Remote SQL: |Tuples\b)/;

function continuesTree(text: string): boolean {
  return matchesAny(TREE_PARTS, text);
}

/** Without costs a root looks like a heading, so the line after it has to confirm it. */
function opensTree(text: string, next: string): boolean {
  if (ARROW.test(text) || SCAN.test(text)) return true;
  if (!OPERATOR.test(text)) return false;
  return ESTIMATE.test(text) || continuesTree(next) || (MODIFIES.test(text) && OF_MODIFIED_TABLE.test(next));
}

export const POSTGRES_TREE: Boundaries = { opens: opensTree, continues: continuesTree };
