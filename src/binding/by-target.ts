import { memoizeWeakly, sole } from '../collections.js';
import { schemaOf } from '../explain-parsers/postgres/head.js';
import { type AdviceTarget, type QualifiedName, TOP_LEVEL } from '../hints/advice.js';
import { printTarget } from '../hints/languages/advice-tags.js';
import { nearest } from '../hints/spelling.js';
import type { Cause } from '../hints/types.js';
import type { Part } from '../plan/skeleton.js';
import type { ScanNode } from '../plan/types.js';
import { listed } from '../words.js';
import { type AdviceRelation, type AdviceRelations, findAdviceRelations, targetOf } from './advice-members.js';
import { type LevelSource, UNNAMED } from './advice-subqueries.js';
import { failing, type Unbound, undecided } from './types.js';

/** Where a plan has a target. */
export interface ResolvedTarget {
  readonly target: AdviceTarget;
  readonly member: AdviceRelation;
  readonly parts: readonly Part[];
  /** For a table or one partition. */
  readonly scan?: ScanNode;
  /** The target means this or nothing, and the plan does not show which. */
  readonly doubt?: Cause;
}

export interface TargetMiss extends Unbound {
  /** What the author probably meant. */
  readonly meant?: AdviceTarget;
}

export const adviceRelationsOf: (view: LevelSource) => AdviceRelations = memoizeWeakly(findAdviceRelations);

/** Finds the one relation that a target of plan advice means. */
export function resolveTarget(
  target: AdviceTarget,
  view: LevelSource,
  confirmed: boolean,
): ResolvedTarget | TargetMiss {
  const namesakes = adviceRelationsOf(view).byAlias.get(target.alias) ?? [];
  const candidates = namesakes.filter((member) => mayBe(member, target));
  if (candidates.length === 0) return confirmed ? onTrust(target, namesakes, view) : missOf(target, namesakes, view);
  const member = candidates.find(targetOf) ?? sole(candidates);
  if (!member || (member.occurrence === undefined && !confirmed)) {
    return undecided('ambiguous-binding', `the plan does not show which "${target.alias}" is ${printTarget(target)}`);
  }
  return resolvedTo(member, target, view);
}

/** The server found the target, so the plan hides a subquery from us. */
function onTrust(
  target: AdviceTarget,
  namesakes: readonly AdviceRelation[],
  view: LevelSource,
): ResolvedTarget | TargetMiss {
  const member = sole(namesakes);
  if (member) return resolvedTo({ ...member, level: { perhaps: true } }, target, view);
  return undecided('ambiguous-binding', `the plan does not show where ${printTarget(target)} is`);
}

function resolvedTo(member: AdviceRelation, target: AdviceTarget, view: LevelSource): ResolvedTarget | TargetMiss {
  const doubt = member.level.name === undefined ? levelDoubt(target, view) : undefined;
  const { parts } = member;
  if (target.partition) return resolvedToPartition({ target, member, parts, doubt }, target.partition, view);
  return { target, member, parts, doubt, scan: member.kind === 'table' ? scansOf(parts)[0] : undefined };
}

function mayBe({ level, occurrence }: AdviceRelation, target: AdviceTarget): boolean {
  const fitsLevel =
    level.name === undefined ? level.perhaps || target.level !== TOP_LEVEL : level.name === target.level;
  return fitsLevel && (occurrence ?? target.occurrence) === target.occurrence;
}

function levelDoubt({ alias }: AdviceTarget, { statement }: LevelSource): Cause {
  const message = `the plan does not show the name of the query level that ${alias} is planned on`;
  return statement ? { code: 'ambiguous-binding', message } : { code: 'needs-sql', message: `${message}: pass --sql` };
}

export function scansOf(parts: readonly Part[]): ScanNode[] {
  return parts.flatMap((part) => (part.kind === 'leaf' ? part.scans : []));
}

function resolvedToPartition(
  parent: ResolvedTarget,
  partition: QualifiedName,
  { statement }: LevelSource,
): ResolvedTarget | TargetMiss {
  const { target, member } = parent;
  const isIt = (scan: ScanNode): boolean => scan.table === partition.name;
  const part = member.kind === 'subquery' ? undefined : member.parts.find((one) => scansOf([one]).some(isIt));
  const scan = part && scansOf([part]).find(isIt);
  if (!part || !scan) {
    const message =
      `the plan reads no partition "${partition.name}" of ${target.alias}: ` +
      'it is pruned, has partitions itself, or does not exist';
    return member.kind === 'partitioned' ? undecided('relation-removed', message) : failing('unknown-name', message);
  }
  if (member.kind === 'table' && statement?.named.has(target.alias)) {
    return { ...failing('unknown-name', `${target.alias} has no partitions`), meant: targetOf(member) };
  }
  const mismatch = schemaMismatch(partition, scan);
  if (mismatch?.failed) {
    return { ...mismatch, meant: { ...target, partition: { ...partition, schema: schemaOf(scan.head) } } };
  }
  const unproven =
    member.kind === 'table'
      ? undecided('needs-sql', `the plan does not show whether ${scan.table} is a partition`)
      : undefined;
  return { ...parent, parts: [part], scan, doubt: parent.doubt ?? (mismatch ?? unproven)?.cause };
}

/** An index is in the schema of its table, which only EXPLAIN (VERBOSE) prints. */
export function schemaMismatch({ schema, name }: QualifiedName, scan: ScanNode): Unbound | undefined {
  const printed = schemaOf(scan.head);
  if (schema === undefined || schema === printed) return undefined;
  return printed === undefined
    ? undecided('not-in-this-form', `only EXPLAIN (VERBOSE) shows whether ${name} is in the schema ${schema}`)
    : failing('unknown-name', `${name} is in the schema ${printed}, not in ${schema}`);
}

function missOf(target: AdviceTarget, namesakes: readonly AdviceRelation[], view: LevelSource): TargetMiss {
  const { alias } = target;
  if (mayHide(alias, view)) {
    const remedy = view.statement ? '' : ': pass --sql to find what it stands for';
    return undecided(
      view.statement ? 'ambiguous-binding' : 'needs-sql',
      `the plan does not print ${printTarget(target)}${remedy}`,
    );
  }
  const isWritten = view.statement?.named.has(alias);
  if (!isWritten && target.level !== TOP_LEVEL && namesakes.length > 0) {
    return { failed: false, cause: levelDoubt(target, view) };
  }
  const known = namesakes.flatMap((member) => targetOf(member) ?? []);
  if (namesakes.length > 0) {
    const where =
      known.length > 0
        ? `advice calls it ${listed(known.map(printTarget), 'or')}`
        : 'it needs "@" and the name of its subquery';
    const meant = sole(known);
    return {
      ...failing('name-out-of-scope', `no relation is ${printTarget(target)}: ${where}`),
      meant: meant && { ...target, ...meant },
    };
  }
  const declared = view.statement?.named.get(alias)?.[0];
  if (declared?.query) {
    return failing('not-a-table', `"${alias}" is merged into the query; name the relations inside it`, true);
  }
  if (declared) {
    return failing(
      'relation-removed',
      `the plan does not read "${alias}": it is a view, or the planner removed it`,
      true,
    );
  }
  return unknownName(target, view);
}

/** Some relation that the plan does not name could be the one. */
function mayHide(alias: string, view: LevelSource): boolean {
  const { byAlias, members, of } = adviceRelationsOf(view);
  const declared = view.statement?.named;
  const hasViews = members.some((member) => member.kind === 'table' && !declared?.has(member.alias ?? ''));
  const isMade = alias === UNNAMED || alias.startsWith('*');
  const isUnplaced = [...of.values()].some(({ name }) => name === undefined);
  return (byAlias.has(undefined) || isUnplaced) && (!declared || declared.has(alias) || hasViews || isMade);
}

function unknownName(target: AdviceTarget, view: LevelSource): TargetMiss {
  const { alias } = target;
  const { members, byAlias } = adviceRelationsOf(view);
  const called = (member: AdviceRelation | undefined): AdviceTarget | undefined => {
    const name = member && targetOf(member);
    return name && { ...target, ...name };
  };
  const behind = sole(members.filter(({ kind, parts }) => kind === 'table' && scansOf(parts)[0]?.table === alias));
  if (behind) {
    return {
      ...failing('name-behind-alias', `"${alias}" is called "${behind.alias}" in this query`),
      meant: called(behind),
    };
  }
  const near = nearest(
    alias,
    members.flatMap((member) => member.alias ?? []),
  );
  const meant = near === undefined ? undefined : called(sole(byAlias.get(near) ?? []));
  if (near?.toLowerCase() === alias.toLowerCase()) {
    return {
      ...failing('name-case', `the query has "${near}", and advice keeps a name's case only in double quotes`),
      meant,
    };
  }
  return {
    ...failing('unknown-name', `the plan has no relation called "${alias}"`, view.statement ? undefined : true),
    meant,
  };
}
