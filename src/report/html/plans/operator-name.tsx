import type { VNode } from 'preact';
import type { DrawnOperator } from '../../tree/operators.js';
import { joinedText } from '../../tree/wording.js';

/** A scan's label: how, the table with its alias, and any index or note. */
const SCAN_LABEL = /^(?<how>.+?)(?<filler>(?: scan)? on) (?<table>.+?)(?<rest>(?: using | \().*)?$/s;
const NOTED_LABEL = /^(?<how>.+?)(?<rest> \(.*)?$/s;

/** The label with its tables in bold, since those are what the eye looks for. What follows them is cut first. */
export function OperatorName({ operator }: { operator: DrawnOperator }): VNode {
  const pattern = operator.relation === undefined ? NOTED_LABEL : SCAN_LABEL;
  const { how = operator.label, filler, table, rest } = pattern.exec(operator.label)?.groups ?? {};
  const joined = joinedText(operator);
  return (
    <span class="name">
      {how}
      {filler && <span class="filler">{filler}</span>}
      {table && <b> {table}</b>}
      {joined && <span class="joined"> {joined}</span>}
      {rest && <span class="muted">{rest}</span>}
    </span>
  );
}
