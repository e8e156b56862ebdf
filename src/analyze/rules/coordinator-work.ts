import { firstOfEach } from '../../collections.js';
import type { Part } from '../../plan/skeleton.js';
import type { PlanNode } from '../../plan/types.js';
import { counted } from '../../words.js';
import { type FindingRule, type Observation, severityOf } from '../rule.js';
import { localReaders, type Survey } from '../survey.js';

const thresholds = { rows: 1_000_000, rowsIfTimed: 10_000 };

const WORK: ReadonlySet<PlanNode['kind']> = new Set(['join', 'sort', 'window', 'aggregate']);

export const coordinatorWork: FindingRule = {
  summary: 'Many rows are gathered on one node, which then joins, sorts or aggregates them alone.',
  thresholds,
  // Both inputs of a join may be gathered for it.
  check: (survey) => {
    const all = survey.parts.flatMap((part) => part.above.flatMap((node) => observed(node, part, survey) ?? []));
    return firstOfEach(
      all.sort((one, other) => (other.rows ?? 0) - (one.rows ?? 0)),
      ({ nodes }) => nodes[0],
    );
  },
};

function observed(gather: PlanNode, part: Part, survey: Survey): Observation | undefined {
  if (gather.kind !== 'exchange' || gather.movement !== 'gather') return undefined;
  const { view, rowsAt, ownMs, nameOf, contextOf } = survey;
  const readers = localReaders(gather, part);
  const limit = readers.findIndex(({ kind }) => kind === 'limit');
  const work = readers.slice(0, limit < 0 ? undefined : limit).filter(({ kind }) => WORK.has(kind));
  const [rows = 0, ms] = [rowsAt(gather, part), ownMs([...work, gather])];
  const mayStopEarly = contextOf(gather).cutShort && view.facts(gather).actualRows === undefined;
  if (!work[0] || mayStopEarly || rows < (ms === undefined ? thresholds.rows : thresholds.rowsIfTimed))
    return undefined;
  return {
    severity: severityOf(rows, thresholds.rows),
    nodes: [...work, gather],
    ms,
    rows,
    message: `${work[0].operator} runs on one node, over ${counted(rows, 'row')} of ${nameOf(part)} that are gathered there.`,
    advice: work.some(({ kind }) => kind === 'window')
      ? 'Give the window a PARTITION BY, so that every node can compute a part of it, or aggregate the rows first.'
      : 'Look for what can run only there: a LIMIT or a volatile function in a subquery, an ordered or DISTINCT aggregate, or a table that only the coordinator has.',
  };
}
