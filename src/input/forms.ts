// Just enough about each form of EXPLAIN to find where a plan starts and ends when no client has marked that.
import { unquoted } from './cells.js';
import { matchesAny, type NumberedLines, nextFilled, textAt } from './source.js';

export interface Form {
  /** Whether a line can be a plan's first. `next` is the line after it; both are trimmed. */
  opens(text: string, next: string): boolean;
  /** Whether a line goes on with a plan of this form, however it is indented. */
  continues(text: string, next: string): boolean;
  /** Whether a line goes on with it for sure, even one that looks like something a client prints. */
  owns?(text: string, next: () => string): boolean;
}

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
const TREE_PARTS = [ARROW, DETAIL, FOOTER, SUBPLAN, HOLOGRES_REPORT];

const NAME = String.raw`(?:"[^"]{0,200}"|[^\s"]){1,200}`;
const WORDS = String.raw`[A-Z][\w-]{1,30}(?: \(?[A-Z][\w-]{1,30}\)?){0,7}`;
const OPERATOR = new RegExp(String.raw`^${WORDS}(?: (?:on|using|for) .*| \d+:\d+.*| {1,2}\(.*\))?$`);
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

export const POSTGRES_TREE: Form = { opens: opensTree, continues: continuesTree };

const CLOSING_SECTION = [
  /^(?:Hint log|Used|Un[Uu]sed|SyntaxError):/,
  /^(?:Tuples:|TupleDescriptor\{|MaterializedView|Statistics$|plann?ed with unknown)/,
  /^=+ (?!PARSED)[A-Z ]{1,40}(?:\(.{1,40}\) )?=+$/,
];
const NUMBERED_OPERATOR = /^\d{1,9}:[A-Z][A-Za-z]/;
const FRAGMENT_PART = [NUMBERED_OPERATOR, /^(?:PLAN FRAGMENT [1-9]|\||RESULT SINK|STREAM DATA SINK)/];
const DORIS_OPERATOR = /^(?:(?:Physical|Logical|Unbound)[A-Z]\w+(?:$|\\n|[[@¶]| ?\()|\[\d+\]:\[\d+: |\[\]:\[\w+Sink\])/;
const DORIS_BRANCH = /^(?:-{2,}[A-Za-z[]|\+--|\|)/;
const DORIS_BRANCH_OPERATOR = /^--(?:Physical[A-Z]|hash(?:Join|Agg)\[|NestedLoopJoin\[)/;
const DISTRIBUTED = /^PipelineDistributedPlan\($/;

function form(opening: readonly RegExp[], going: readonly RegExp[]): Form {
  return { opens: (text) => matchesAny(opening, text), continues: (text) => matchesAny(going, text) };
}

const OF_FRAGMENT = /^(?:\d{1,9}:[A-Z][A-Za-z]|\|$|\|-{4}\d|\| {2}[^ Q]|PLAN FRAGMENT [1-9]|STREAM DATA SINK$)/;

/** The commonest details, which a paste may have moved to the left margin. */
const FRAGMENT_DETAIL =
  /^(?:(?:TABLE|PREAGGREGATION|PREDICATES|PARTITION|OUTPUT EXPRS|EXCHANGE ID|\w+_PARTITIONED|rollup):|[a-z]\w{0,30}=\d|UNPARTITIONED$)/;

const FRAGMENTS: Form = {
  ...form([/^PLAN FRAGMENT \d/, NUMBERED_OPERATOR], [...FRAGMENT_PART, ...CLOSING_SECTION]),
  owns: (text) => OF_FRAGMENT.test(text) || FRAGMENT_DETAIL.test(text),
};
const DORIS_TREE: Form = {
  ...form([DORIS_OPERATOR, DORIS_BRANCH_OPERATOR], [DORIS_BRANCH, ...CLOSING_SECTION]),
  owns: (text) => /^-{4,}[A-Za-z[]/.test(text),
};

const DORIS_STAGES = form(
  [/^=+ [A-Z]+ PLAN\b/],
  [DORIS_OPERATOR, DORIS_BRANCH, DISTRIBUTED, /^(?:PLAN FRAGMENT 0|cost = )/, ...FRAGMENT_PART, ...CLOSING_SECTION],
);

const DORIS_DISTRIBUTED: Form = {
  opens: (text) => DISTRIBUTED.test(text),
  continues: (text, next) =>
    DISTRIBUTED.test(text) ? next !== 'id: 0,' : text === ')' || FRAGMENTS.continues(text, next),
};

const GRAPH_ROOT = /^│ ?\[(?:\d+: )?\w*(?:Result|Table|File)Sink/;

const DORIS_GRAPH: Form = {
  owns: (text, next) => /^[└│]/.test(text) || (text.startsWith('┌') && !GRAPH_ROOT.test(next())),
  opens: (text, next) => text.startsWith('┌') && GRAPH_ROOT.test(next),
  continues: (text) => matchesAny(CLOSING_SECTION, text),
};

const STARROCKS_LOGICAL = form([/^- Output => \[/], [/^- [A-Z]{3}/]);

const STARROCKS_ANALYZE: Form = {
  opens: (text, next) => text === 'Summary' && /^(?:QueryId|Attention):/.test(next),
  continues: (text) => /^(?:Fragment \d|[│└├])/.test(text),
  owns: (text) => /^(?:Fragment \d+$|[│ ]*[└├]──[^─]|│ {2}[^ Q])/.test(text),
};

const FORMS: readonly Form[] = [
  FRAGMENTS,
  DORIS_TREE,
  DORIS_STAGES,
  DORIS_DISTRIBUTED,
  DORIS_GRAPH,
  STARROCKS_LOGICAL,
  STARROCKS_ANALYZE,
  POSTGRES_TREE,
];

/** What StarRocks and Doris may print ahead of the first operator. */
const PREAMBLE =
  /^(?:RESOURCE GROUP:|PLAN COST$|(?:CPU|Memory): [\d.E]+$|Using baseline plan|Plan had been tuned|Original query id:|Original time cost:|cost = \d)/;
const MAX_PREAMBLE_LINES = 10;

export function formOpenedBy(text: string, next: string): Form | undefined {
  return FORMS.find((candidate) => candidate.opens(text, next));
}

export function startsPlan(text: string, next: string): boolean {
  return PREAMBLE.test(text) || formOpenedBy(text, next) !== undefined;
}

export function cellAt(source: NumberedLines, at: number): string {
  return unquoted(textAt(source, at)).trim();
}

export function cellAfter(source: NumberedLines, at: number): string {
  return cellAt(source, nextFilled(source, at + 1));
}

/** The form of the plan that starts at `start`, and where its first operator is. */
export function planAt(source: NumberedLines, start: number): { form: Form; root: number } | undefined {
  let root = start;
  for (let skipped = 0; skipped < MAX_PREAMBLE_LINES; skipped++) {
    const text = cellAt(source, root);
    if (!PREAMBLE.test(text) && (text !== '' || root === start)) {
      const found = formOpenedBy(text, cellAfter(source, root));
      return found && { form: found, root };
    }
    root = nextFilled(source, root + 1);
  }
  return undefined;
}
