import { remoteTablesOf } from '../binding/advice-members.js';
import { rosterFor, type Site, scansOf, siteOf, type TargetMiss } from '../binding/by-target.js';
import type { Binding } from '../binding/types.js';
import { unique } from '../collections.js';
import type { AdviceDemand, AdviceTarget } from '../hints/advice.js';
import { isAdvice, printTarget } from '../hints/languages/advice-tags.js';
import type { Cause } from '../hints/types.js';
import { type Join, leavesUnder, type Part } from '../plan/skeleton.js';
import { listed } from '../words.js';
import { notJoinedAlone, partOf } from './joins.js';
import { fails, type JudgeContext, type Outcome, type Unmet, unknown } from './outcome.js';

/** The sites of one operand. */
export type Sites = readonly [Site, ...Site[]];

const REPEATED: Cause = {
  code: 'repeated-name',
  message: 'it names one relation twice, which the server may not accept',
};

export function namesOf(sites: readonly Site[]): string {
  return listed(sites.map(({ target }) => printTarget(target)));
}

export function bindingOf(operands: readonly (readonly Site[])[]): Binding {
  return { operands: operands.map((sites) => sites.flatMap(({ parts }) => parts)), isBystander: () => false };
}

/** Judges a request once all its targets are found. It passes only if each is surely the relation meant. */
export function onSites(
  demand: AdviceDemand,
  context: JudgeContext,
  judge: (operands: readonly [Sites, ...Sites[]]) => Outcome,
): Outcome {
  const operands: Site[][] = [];
  const misses: Unmet[] = [];
  for (const targets of demand.operands) {
    const sites: Site[] = [];
    for (const target of targets) {
      const found = siteOf(target, context.view, demand.confirmed ?? false);
      if ('cause' in found) misses.push(missed(found, target, demand));
      else sites.push(found);
    }
    operands.push(sites);
  }
  const miss = misses.find(({ status }) => status === 'fails') ?? misses[0];
  if (miss) return miss;
  const sites = operands.flat();
  if (unique(sites.map(({ target }) => target.level)).length > 1) {
    return fails('name-out-of-scope', `${namesOf(sites)} are planned on different query levels`);
  }
  const outcome = judge(operands as [[Site]]);
  if (outcome.status === 'fails' && demand.confirmed && sites.some((site) => mayBeMistaken(site, context))) {
    return unknown('ambiguous-binding', `the plan does not show which relations ${namesOf(sites)} stand for`);
  }
  const isRepetitive = unique(sites.map(({ target }) => printTarget(target))).length < sites.length;
  const doubt = isRepetitive ? REPEATED : sites.find((site) => site.doubt)?.doubt;
  return doubt ? unlessConfirmed(demand, outcome, unknown(doubt.code, doubt.message)) : outcome;
}

/** The SQL does not vouch for the name, and it is also that of another table or of a subquery. */
function mayBeMistaken(
  { target: { alias }, member, doubt }: Site,
  { view, statement, demands }: JudgeContext,
): boolean {
  if (member.occurrence === undefined) return true;
  if (statement?.named.has(alias)) return false;
  const namesLevel = demands.filter(isAdvice).some(({ operands }) => operands[0]?.[0]?.level === alias);
  const { byAlias } = rosterFor(view);
  return namesLevel || (byAlias.get(alias)?.length ?? 0) > 1 || (doubt !== undefined && byAlias.has(undefined));
}

/** What holds, holds only on a reading of the plan that the plan itself leaves open. */
export function unlessConfirmed({ confirmed }: AdviceDemand, outcome: Outcome, doubt: Unmet): Outcome {
  return outcome.status === 'holds' && !confirmed ? { ...doubt, nodes: outcome.nodes } : outcome;
}

function missed({ failed, cause, meant }: TargetMiss, target: AdviceTarget, demand: AdviceDemand): Unmet {
  // Whatever the plan hides, it prints every scan.
  const status = failed || (demand.kind === 'advised-scan' && cause.code === 'relation-removed') ? 'fails' : 'unknown';
  if (!meant) return { status, cause, nodes: [] };
  const operands = demand.operands.map((targets) => targets.map((one) => (one === target ? meant : one)));
  return { status, cause, nodes: [], remedy: { how: 'replace', demand: { ...demand, operands } } };
}

/** Judges the part that is made of just the relations of a request's one operand. */
export function onPart(
  demand: AdviceDemand,
  context: JudgeContext,
  judge: (part: Part, sites: Sites) => Outcome,
): Outcome {
  return onSites(demand, context, ([sites]) => {
    const part = partFor(sites, context);
    return 'status' in part ? part : judge(part, sites);
  });
}

export function partFor(sites: Sites, context: JudgeContext): Part | Unmet {
  const members = unique(sites.map(({ member }) => member));
  const binding = bindingOf(sites.map((site) => [site]));
  const part = partOf(binding.operands.flat(), binding, context);
  const isTorn = ({ member }: Site): boolean =>
    member.kind === 'remote' &&
    members.filter(({ parts }) => parts[0] === member.parts[0]).length <
      remoteTablesOf((member.parts[0] as Part).node).length;
  const torn = sites.find(isTorn);
  if (torn) return fails('join-not-formed', `${namesOf([torn])} is joined to other tables on the foreign server`);
  if (part) return part;
  const split = sites.find(({ parts }) => parts.length > 1);
  if (split) {
    return fails(
      'join-not-formed',
      `${namesOf([split])} is joined partition by partition, which takes advice on each partition`,
    );
  }
  return notJoinedAlone(
    sites.map((site) => namesOf([site])),
    binding.operands,
    binding,
    context,
  );
}

/** The join that reads the part, unless that is outside the part's subquery. */
export function readerOf(part: Part, { member, target }: Site, { view }: JudgeContext): Join | undefined {
  const { parent } = part;
  if (parent?.kind !== 'join') return undefined;
  const level = rosterFor(view).of.get(parent);
  return level === member.level || level?.name === target.level ? parent : undefined;
}

/** With one partition left of each table, EXPLAIN prints a partitionwise join just as any other. */
export function mayBePartitionwise(part: Part | undefined, { view }: JudgeContext): boolean {
  if (part?.kind !== 'join') return false;
  const { appends } = rosterFor(view);
  return leavesUnder(view.skeleton, part).every(
    (leaf) => leaf.scans.length === 1 && !appends.has(leaf) && leaf.partitioned,
  );
}

export const PARTITIONWISE_UNSEEN: Unmet = unknown(
  'not-in-this-form',
  'one partition is left of each table, so the plan does not show whether the tables or their partitions are joined',
);

/** Judges a request about joins, in which a partition takes part only where its table is joined partitionwise. */
export function amongJoins(
  demand: AdviceDemand,
  sites: readonly Site[],
  context: JudgeContext,
  outcome: Outcome,
): Outcome {
  // Such a failure may come from taking joins on both sides of an unseen border for one run.
  const restsOnBorder = outcome.status === 'fails' && ['other-order', 'join-not-formed'].includes(outcome.cause.code);
  const unplaced = sites.find(({ member }) => member.level.perhaps)?.doubt;
  if (unplaced && restsOnBorder) return unknown(unplaced.code, unplaced.message);
  if (sites.some(({ parts, member }) => member.kind !== 'subquery' && mayBePartitionwise(parts[0]?.parent, context))) {
    const namesPartitions = sites.some(({ target }) => target.partition);
    return restsOnBorder && namesPartitions
      ? PARTITIONWISE_UNSEEN
      : unlessConfirmed(demand, outcome, PARTITIONWISE_UNSEEN);
  }
  const whole = sites.find(({ target, member }) => target.partition && member.parts.length === 1);
  if (!whole || (demand.confirmed && scansOf(whole.parts).length === 1)) return outcome;
  return fails(
    'join-not-formed',
    `${whole.target.alias} is joined as a whole, so no join has ${namesOf([whole])} for a side`,
  );
}

export function notJoined(sites: readonly Site[]): Unmet {
  return fails('join-not-formed', `no join on its query level has ${namesOf(sites)} for a side`, {
    shows: 'no such join',
  });
}

/** Judges the join that has just the request's relations for one of its sides. */
export function onReader(
  demand: AdviceDemand,
  context: JudgeContext,
  judge: (join: Join, side: Part, sites: Sites) => Outcome,
): Outcome {
  return onPart(demand, context, (part, sites) => {
    const join = readerOf(part, sites[0], context);
    return amongJoins(demand, sites, context, join ? judge(join, part, sites) : notJoined(sites));
  });
}

export function isWholeSubquery(sites: readonly Site[]): boolean {
  return sites.length === 1 && sites[0]?.member.kind === 'subquery';
}
