import { type Boundaries, boundedBy, CLOSING_SECTION } from '../boundaries.js';
import { DISTRIBUTED, FRAGMENT_PART } from '../fragments/boundaries.js';
import { matchesAny } from '../plan-text.js';

const DORIS_OPERATOR = /^(?:(?:Physical|Logical|Unbound)[A-Z]\w+(?:$|\\n|[[@¶]| ?\()|\[\d+\]:\[\d+: |\[\]:\[\w+Sink\])/;
const DORIS_BRANCH = /^(?:-{2,}[A-Za-z[]|\+--|\|)/;
const DORIS_BRANCH_OPERATOR = /^--(?:Physical[A-Z]|hash(?:Join|Agg)\[|NestedLoopJoin\[)/;

export const DORIS_TREE: Boundaries = {
  ...boundedBy([DORIS_OPERATOR, DORIS_BRANCH_OPERATOR], [DORIS_BRANCH, ...CLOSING_SECTION]),
  owns: (text) => /^-{4,}[A-Za-z[]/.test(text),
};

export const DORIS_STAGES: Boundaries = boundedBy(
  [/^=+ [A-Z]+ PLAN\b/],
  [DORIS_OPERATOR, DORIS_BRANCH, DISTRIBUTED, /^(?:PLAN FRAGMENT 0|cost = )/, ...FRAGMENT_PART, ...CLOSING_SECTION],
);

const GRAPH_ROOT = /^│ ?\[(?:\d+: )?\w*(?:Result|Table|File)Sink/;

export const DORIS_GRAPH: Boundaries = {
  owns: (text, next) => /^[└│]/.test(text) || (text.startsWith('┌') && !GRAPH_ROOT.test(next())),
  opens: (text, next) => text.startsWith('┌') && GRAPH_ROOT.test(next),
  continues: (text) => matchesAny(CLOSING_SECTION, text),
};
