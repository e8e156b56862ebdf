import { type Boundaries, boundedBy, CLOSING_SECTION } from '../boundaries.js';

const NUMBERED_OPERATOR = /^\d{1,9}:[A-Z][A-Za-z]/;
export const FRAGMENT_PART: readonly RegExp[] = [
  NUMBERED_OPERATOR,
  /^(?:PLAN FRAGMENT [1-9]|\||RESULT SINK|STREAM DATA SINK)/,
];
export const DISTRIBUTED: RegExp = /^PipelineDistributedPlan\($/;

const OF_FRAGMENT = /^(?:\d{1,9}:[A-Z][A-Za-z]|\|$|\|-{4}\d|\| {2}[^ Q]|PLAN FRAGMENT [1-9]|STREAM DATA SINK$)/;

/** The commonest details, which a paste may have moved to the left margin. */
const FRAGMENT_DETAIL =
  /^(?:(?:TABLE|PREAGGREGATION|PREDICATES|PARTITION|OUTPUT EXPRS|EXCHANGE ID|\w+_PARTITIONED|rollup):|[a-z]\w{0,30}=\d|UNPARTITIONED$)/;

export const FRAGMENTS: Boundaries = {
  ...boundedBy(
    [/^(?:PLAN FRAGMENT \d|(?:PLAN )?NOT AVAILABLE$)/, NUMBERED_OPERATOR],
    [...FRAGMENT_PART, ...CLOSING_SECTION],
  ),
  owns: (text) => OF_FRAGMENT.test(text) || FRAGMENT_DETAIL.test(text),
};

export const DORIS_DISTRIBUTED: Boundaries = {
  opens: (text) => DISTRIBUTED.test(text),
  continues: (text, next) =>
    DISTRIBUTED.test(text) ? next !== 'id: 0,' : text === ')' || FRAGMENTS.continues(text, next),
};
