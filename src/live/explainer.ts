import { HintcheckError } from '../errors.js';
import { applyEdits } from '../hints/edits.js';
import type { Hint } from '../hints/hint.js';
import { removalOf } from '../hints/removal.js';
import { ADVICE_OFF, HINTS_OFF } from '../input/logs/notices.js';
import { adviceOf } from '../load/advice.js';
import type { PlanForm } from '../plan/types.js';
import { locatorOf } from '../sql/lines.js';
import { bind } from './parameters.js';
import type { SentStatement } from './query.js';
import type { Server, TimedReply } from './server.js';
import type { ParameterCase } from './types.js';

/** What stays the same while a statement is planned with one set of its hints after another. */
export interface Explainer {
  readonly server: Server;
  readonly query: SentStatement;
  readonly parameters?: ParameterCase;
  readonly advice?: string;
  /** The form to print, where the plan is to be compared with one at hand. */
  readonly form?: PlanForm;
  /** Runs the statement with this command, in place of planning it. */
  readonly command?: string;
}

export interface TimedPlan {
  /** What `verify` reads: the hint log and the plan, or the error. */
  readonly text: string;
  readonly elapsedMs: number;
  /** The line is the script's only where no hint was taken out. */
  readonly error?: { readonly message: string; readonly line?: number };
}

/** The hints that the statement can do without. */
export function optionalHints({ hints }: SentStatement): Hint[] {
  return hints.filter(({ demand }) => !(demand?.kind === 'invisible' && demand.neededByQuery));
}

export function explainUnhinted(explainer: Explainer): Promise<TimedPlan> {
  const advice = explainer.advice === undefined ? undefined : '';
  return explain({ ...explainer, advice }, optionalHints(explainer.query));
}

/** An error that the statement is to blame for is an answer; any other is thrown. */
export async function explain(explainer: Explainer, without: readonly Hint[] = []): Promise<TimedPlan> {
  const { server, query, parameters, form } = explainer;
  const demands = query.hints.flatMap(({ demand }) => demand ?? []);
  const command = explainer.command ?? server.dialect.server.explain({ demands, form });
  const statement = query.sql.slice(0, query.end);
  const edits = removalOf(statement, query.hints, new Set(without));
  const { text, values } = bind(applyEdits(statement, edits), parameters, server.wire, server.optionNames);
  const body = text.trimStart();
  const reply = await server.send({ text: `${command} ${body}`, values }, settingsOf(explainer));

  const { error, elapsedMs } = reply;
  if (error?.passing) throw new HintcheckError('sql-error', `the server gave up: ${error.message}`, { input: 'sql' });
  const answer = { text: transcriptOf(reply, unreadNotices(explainer, without)), elapsedMs };
  if (!error) return answer;
  const offset = error.offset && error.offset - `${command} `.length + text.length - body.length;
  return { ...answer, error: { message: error.message, line: offset && locatorOf(text)(Math.max(offset, 0)).line } };
}

function settingsOf({ server: { dialect, switches }, query, advice }: Explainer): Record<string, string> {
  const settings = query.hints.length > 0 && !switches.hintsOff ? { ...dialect.server.logSettings } : {};
  if (advice === undefined) return settings;
  const { setting } = adviceOf(dialect);
  return switches.adviceOff ? settings : { ...settings, [setting]: advice };
}

function unreadNotices({ server, query, advice }: Explainer, without: readonly Hint[]): string[] {
  const { hintsOff, adviceOff } = server.switches;
  return [
    ...(hintsOff && query.hints.length > without.length ? [`WARNING:  ${HINTS_OFF}${hintsOff}`] : []),
    ...(adviceOff && advice ? [`WARNING:  ${ADVICE_OFF}${adviceOff}`] : []),
  ];
}

function transcriptOf({ rows, notices, error }: TimedReply, ownNotices: readonly string[]): string {
  const remarks = [...ownNotices, ...notices];
  const body = error ? [`ERROR:  ${error.message.replace(/\s+/g, ' ')}`] : rows;
  return [...remarks, ...(remarks.length > 0 ? [''] : []), ...body, ''].join('\n');
}
