import { type Force, ignored, invalid, type Objection } from '../hints/hint.js';
import type { Cause, Fix } from '../hints/types.js';
import type { LogEntry } from '../input/types.js';
import type { Remedy } from '../judge/outcome.js';
import type { Verdict } from '../results.js';
import { type JudgedHint, passingVerdict, tookEffect } from './judged-hint.js';
import { withoutRefuted } from './refutation.js';

export interface Ruling {
  readonly verdict: Verdict;
  readonly cause?: Cause;
  readonly fix?: Fix;
  /** What the plan suggests, where `fix` follows from the SQL. */
  readonly remedy?: Remedy;
  readonly manual?: string;
}

/** A step gives its ruling, or leaves the hint to the next step. */
type PolicyStep = (hint: JudgedHint) => Ruling | undefined;

/** The verdict policy. The first step that rules decides, so a hint passes only if no step before `planHasIt` objects. */
const POLICY: readonly PolicyStep[] = [faultInSql, rejectedInLog, planLacksIt, unusedInLog, groundsInDoubt, planHasIt];

/** One ruling for each of a statement's hints. */
export function rulingsOn(hints: readonly JudgedHint[]): Ruling[] {
  return withoutRefuted(hints).map((hint) => {
    for (const step of POLICY) {
      const ruling = step(hint);
      if (ruling) return ruling;
    }
    return planCannotTell(hint);
  });
}

/** The SQL shows that the engine does not read the hint, whatever the plan has. */
function faultInSql(hint: JudgedHint): Ruling | undefined {
  // A plan that changed as asked speaks against a guess, though another hint may have changed it.
  return objectionOf(hint, 'certain') ?? (tookEffect(hint) && !hint.logged ? undefined : objectionOf(hint, 'likely'));
}

function rejectedInLog(hint: JudgedHint): Ruling | undefined {
  const { logged } = hint;
  if (logged?.status !== 'error' && logged?.status !== 'duplicate') return undefined;
  return { ...complaintOf(logged), fix: objectionOf(hint, 'possible')?.fix };
}

/** That the engine may not have read the hint is the likelier cause than anything in the plan. */
function planLacksIt(judged: JudgedHint): Ruling | undefined {
  const { after, objections } = judged;
  if (after?.status !== 'fails') return undefined;
  const doubt = objectionOf(judged, 'possible');
  if (doubt) return { ...doubt, verdict: 'ignored' };
  const { cause, remedy } = after;
  const verdict = cause.code === 'ambiguous-name' ? 'invalid' : 'ignored';
  return explained({ verdict, cause, remedy }, objections);
}

function unusedInLog({ logged, objections }: JudgedHint): Ruling | undefined {
  return logged?.status === 'unused' ? explained(complaintOf(logged), objections) : undefined;
}

/** The engine may not have read the hint, so a plan that has what it asks may have it by chance. */
function groundsInDoubt(hint: JudgedHint): Ruling | undefined {
  const doubt = objectionOf(hint, 'likely') ?? objectionOf(hint, 'possible');
  if (!doubt) return undefined;
  const lead = passingVerdict(hint) ? 'the plan has what the hint asks, but that proves nothing: ' : '';
  return { ...doubt, verdict: 'unverifiable', cause: { ...doubt.cause, message: lead + doubt.cause.message } };
}

function planHasIt(hint: JudgedHint): Ruling | undefined {
  const verdict = passingVerdict(hint);
  return verdict && { verdict };
}

function planCannotTell({ after, objections }: JudgedHint): Ruling {
  const cause = after?.status === 'unknown' ? after.cause : undefined;
  const risk = cause?.code === 'not-in-plans' ? riskBehind(cause, objections) : undefined;
  return { verdict: 'unverifiable', cause: risk?.cause ?? cause };
}

function objectionOf({ objections }: JudgedHint, force: Force): Objection | undefined {
  return objections.find((objection) => objection.force === force);
}

function complaintOf({ status, message }: LogEntry): Objection {
  if (status === 'error') return invalid('engine-error', message ?? "the engine's log lists it as an error");
  if (status === 'duplicate') return ignored('overridden', "the engine's log says that another hint replaced it");
  return ignored('engine-unused', "the engine's log says that it did not use the hint");
}

/** A risk that the SQL shows tells more than the plan's account of its effect. */
function explained(ruling: Ruling, objections: readonly Objection[]): Ruling {
  const risk = riskBehind(ruling.cause, objections);
  return risk ? { ...risk, verdict: 'ignored' } : ruling;
}

function riskBehind(cause: Cause | undefined, objections: readonly Objection[]): Objection | undefined {
  return objections.find(({ explains }) => cause && explains?.includes(cause.code));
}
