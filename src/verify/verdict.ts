import type { Dialect } from '../dialects/index.js';
import { fixOf, inserting, rewrite } from '../hints/edits.js';
import { type Hint, ignored, invalid, type Objection } from '../hints/hint.js';
import type { Cause, Fix } from '../hints/types.js';
import type { LogEntry } from '../input/types.js';
import type { Outcome, Remedy, Unmet } from '../judge/outcome.js';
import type { Verdict } from '../results.js';
import type { ReadHint } from './subjects.js';

/** A hint, and what each plan has of its demand. */
export interface JudgedHint extends ReadHint {
  readonly after?: Outcome;
  readonly before?: Outcome;
  /** A decision that the hint is about differs between the plans; undefined where there is only one. */
  readonly changed?: boolean;
}

export interface Ruling {
  readonly verdict: Verdict;
  readonly cause?: Cause;
  readonly fix?: Fix;
  readonly manual?: string;
}

/** The SQL's objections come first, then the log's, then the plan's. A hint passes only if there are none. */
export function rule(trial: JudgedHint, dialect: Dialect): Ruling {
  const { after, logged } = trial;
  // An engine that reports a hint as used has read it, whatever we make of the SQL.
  const objections = trial.objections.filter(({ force }) => force === 'risk' || logged?.status !== 'used' || !after);
  const withForce = (force: Objection['force']): Objection | undefined => objections.find((one) => one.force === force);
  const passing = after?.status === 'holds' ? passingVerdict(trial) : undefined;

  const fatal = withForce('certain') ?? (passing === 'effective' && !logged ? undefined : withForce('likely'));
  if (fatal) return fatal;
  const doubt = withForce('possible');
  if (logged?.status === 'error' || logged?.status === 'duplicate') return { ...complaintOf(logged), fix: doubt?.fix };
  if (after?.status === 'fails') return failure(after, trial, objections, dialect);
  if (logged?.status === 'unused') return explained(complaintOf(logged), objections);
  if (doubt && passing !== 'effective') return { ...doubt, verdict: 'unverifiable', cause: doubtful(doubt, passing) };
  if (passing) return { verdict: passing };
  return { verdict: 'unverifiable', cause: after?.status === 'unknown' ? after.cause : undefined };
}

/** Where `before` cannot be judged, the decisions show whether the hint changed anything. */
function passingVerdict({ before, changed }: JudgedHint): Verdict {
  if (!before || (before.status === 'unknown' && before.cause.code === 'plan-incomplete')) return 'satisfied';
  if (before.status === 'unknown') return changed ? 'effective' : 'redundant';
  return before.status === 'fails' ? 'effective' : 'redundant';
}

function doubtful({ cause }: Objection, passing: Verdict | undefined): Cause {
  return passing
    ? { ...cause, message: `the plan has what the hint asks, but that proves nothing: ${cause.message}` }
    : cause;
}

function complaintOf({ status, message }: LogEntry): Objection {
  if (status === 'error') return invalid('engine-error', message ?? "the engine's log lists it as an error");
  if (status === 'duplicate') return ignored('overridden', "the engine's log says that another hint replaced it");
  return ignored('engine-unused', "the engine's log says that it did not use the hint");
}

/** A risk that the SQL shows tells more than the plan's account of its effect. */
function explained(ruling: Ruling, objections: readonly Objection[]): Ruling {
  const code = ruling.cause?.code;
  const risk = objections.find(({ explains }) => code && explains?.includes(code));
  return risk ? { ...risk, verdict: 'ignored' } : ruling;
}

function failure(
  { cause, remedy }: Unmet,
  { hint }: JudgedHint,
  objections: readonly Objection[],
  dialect: Dialect,
): Ruling {
  const doubt = objections.find(({ force }) => force === 'possible');
  if (doubt) return { ...doubt, verdict: 'ignored' };
  const verdict = cause.code === 'ambiguous-name' ? 'invalid' : 'ignored';
  return explained({ verdict, cause, fix: remedy && fixFor(remedy, hint, dialect) }, objections);
}

function fixFor({ how, demand }: Remedy, hint: Hint, { language, advice }: Dialect): Fix | undefined {
  const text = advice?.print(demand) ?? language.print(demand);
  if (text === undefined) return undefined;
  if (how === 'replace') return rewrite(hint, text, 'suggested');
  return fixOf(`add ${text}`, [inserting(hint.start, `${text} `)], 'suggested');
}
