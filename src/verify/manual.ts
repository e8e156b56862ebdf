import type { ManualClaim } from '../dialects/dialect.js';
import { joinKey, joinsNamedBy } from '../hints/demands.js';
import { manualWarning } from '../hints/report.js';
import { NEW_SESSION, settingsInForce } from '../hints/session.js';
import { switchAgainst } from '../hints/settings.js';
import type { Part } from '../plan/skeleton.js';
import type { Warning } from '../results.js';
import { sidesOf } from '../sql/structure.js';
import type { Judged, Review } from './warnings.js';

type Refutes = (judged: Judged, review: Review) => boolean;

const passed = ({ ruling }: Judged): boolean => ruling.cause === undefined;

/** The sides are as the manual has them, or the order was written by its rule and builds on the larger input. */
const firstNameBuilds: Refutes = (judged, { pair: { after } }) => {
  const { judgedHint, ruling } = judged;
  if (judgedHint.hint.demand?.kind !== 'join-order' || judgedHint.hint.demand.relations.length > 2) return false;
  if (ruling.verdict !== 'effective') return ruling.cause?.code === 'sides-swapped';
  const rowsOf = ({ node }: Part): number => after.facts(node).estimatedRows ?? Number.NaN;
  const join = after.skeleton.joins.find(({ node }) => node === judgedHint.after?.nodes[0]);
  return join?.node.method === 'hash' && rowsOf(join.inputs[0]) < rowsOf(join.inputs[1]);
};

const viewsExcluded: Refutes = (judged) =>
  passed(judged) && judged.judgedHint.objections.some(({ cause }) => cause.code === 'not-a-table');

const switchesBeatHints: Refutes = (one, { pair: { dialect, explained }, judged }) => {
  const hints = judged.map(({ judgedHint }) => judgedHint.hint);
  const settings = settingsInForce(hints, explained?.session ?? NEW_SESSION);
  return passed(one) && switchAgainst(one.judgedHint.hint.demand, dialect.settingMarks, settings) !== undefined;
};

const outerJoinsKeepNesting: Refutes = (judged, { pair: { explained } }) => {
  const { demand } = judged.judgedHint.hint;
  const joins = explained?.statement.query.blocks[0]?.joins ?? [];
  const allOuter = joins.length > 1 && joins.every(({ type }) => type === 'left' || type === 'right');
  if (!passed(judged) || demand?.kind !== 'join-order' || !allOuter) return false;
  const written = new Set(
    joins.map((join) =>
      joinKey(
        sidesOf(join)
          .flat()
          .map(({ name }) => name),
      ),
    ),
  );
  return joinsNamedBy(demand).some((names) => !written.has(joinKey(names)));
};

const CLAIMS: Readonly<Record<ManualClaim, Refutes>> = {
  firstNameBuilds,
  viewsExcluded,
  switchesBeatHints,
  outerJoinsKeepNesting,
};

/** Where a verdict is not the one that the vendor's manual leads a reader to expect. */
export function manualDisagrees(review: Review): Warning[] {
  const { label, manualErrors = {} } = review.pair.dialect;
  return review.judged.flatMap((judged) => {
    const refuted = Object.entries(manualErrors).find(([claim]) => CLAIMS[claim as ManualClaim](judged, review));
    return manualWarning(label, judged.judgedHint.hint.text, judged.ruling.manual ?? refuted?.[1]);
  });
}
