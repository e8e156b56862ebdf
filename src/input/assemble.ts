import { echoOf, sqlOf } from './echo.js';
import { mergeLogs, toLogMessage } from './logs/notices.js';
import type { Message } from './message.js';
import type { TranscriptItem } from './scan.js';
import type { NumberedLines } from './source.js';
import { isQuery } from './statement.js';
import type { Capture, EngineLog } from './types.js';

/** A plan or an error, and the pieces between it and the one before. */
interface CaptureWithLead {
  readonly lead: readonly TranscriptItem[];
  readonly capture: Capture;
}

/** Gives each plan or error the statements and logs that belong to it. */
export function assemble(pieces: readonly TranscriptItem[]): Capture[] {
  const { turns, tail } = splitTurns(pieces);
  // stderr and stdout interleave, so a log may follow its plan. It then does so throughout the text.
  const logsFollow = hasReport(tail.slice(0, firstNotLog(tail))) && !hasReport(turns[0]?.lead ?? []);
  const handedBack = turns.map(({ lead }, at) => {
    const run = firstNotLog(lead);
    return at > 0 && (logsFollow || run < lead.length) ? run : 0;
  });
  return turns.map(({ lead, capture }, at) => {
    const own = lead.slice(handedBack[at]);
    const after = turns[at + 1]?.lead.slice(0, handedBack[at + 1]) ?? beforeAnyQuery(tail);
    const echo = capture.echo ?? echoOf(statementsIn(own));
    const log = mergeLogs([...logsIn(sinceLastQuery(own)), capture.log, ...logsIn(after)]);
    const durationMs = own.findLast((piece) => piece.kind === 'duration')?.ms;
    const plan = capture.plan && durationMs !== undefined && { ...capture.plan, durationMs };
    return { ...capture, ...(plan && { plan }), ...(echo && { echo }), log };
  });
}

function splitTurns(pieces: readonly TranscriptItem[]): { turns: CaptureWithLead[]; tail: TranscriptItem[] } {
  const lastResult = pieces.findLastIndex(({ kind }) => kind === 'plan' || kind === 'error');
  const turns: CaptureWithLead[] = [];
  let lead: TranscriptItem[] = [];
  let statement: NumberedLines | undefined;
  for (const [at, piece] of pieces.entries()) {
    if (piece.kind === 'plan') {
      turns.push({ lead, capture: piece.capture });
      lead = [];
    } else if (piece.kind !== 'error') {
      lead.push(piece);
    } else if (standsForPlan(piece.message.statement ?? statement, at === lastResult, turns.length)) {
      turns.push({ lead, capture: captureOfError(piece.message) });
      lead = [];
    } else {
      lead.push({ kind: 'log', log: { entries: [], messages: [toLogMessage(piece.message)] } });
    }
    if (piece.kind === 'statement') statement = piece.statement;
    if (piece.kind === 'plan' || piece.kind === 'error') statement = undefined;
  }
  return { turns, tail: lead };
}

/** An error that came instead of a plan is a result. One that a SET or LOAD caused on the way is a message. */
function standsForPlan(failed: NumberedLines | undefined, isLast: boolean, earlierResults: number): boolean {
  if (!failed) return isLast;
  return isQuery(sqlOf(failed)) || (isLast && earlierResults === 0);
}

function captureOfError({ text, detail, line, statement }: Message): Capture {
  const echo = statement && echoOf([statement]);
  const message = detail === undefined ? text : `${text}: ${detail}`;
  return { error: { message, line }, ...(echo && { echo }), log: { entries: [], messages: [] } };
}

function firstNotLog(pieces: readonly TranscriptItem[]): number {
  const at = pieces.findIndex(({ kind }) => kind !== 'log');
  return at < 0 ? pieces.length : at;
}

function isQueryPiece(piece: TranscriptItem): boolean {
  return piece.kind === 'statement' && isQuery(sqlOf(piece.statement));
}

function beforeAnyQuery(pieces: readonly TranscriptItem[]): readonly TranscriptItem[] {
  const query = pieces.findIndex(isQueryPiece);
  return query < 0 ? pieces : pieces.slice(0, query);
}

/** A log between two queries is about the first. */
function sinceLastQuery(pieces: readonly TranscriptItem[]): readonly TranscriptItem[] {
  const queries = statementsIn(pieces.filter(isQueryPiece));
  // psql and the server may each echo the one query.
  const distinct = new Set(queries.map((query) => sqlOf(query).replace(/[\s;]+/g, '')));
  if (distinct.size < 2) return pieces;
  return [...beforeAnyQuery(pieces), ...pieces.slice(pieces.findLastIndex(isQueryPiece))];
}

function hasReport(pieces: readonly TranscriptItem[]): boolean {
  return logsIn(pieces).some((log) => log.entries.length > 0);
}

function logsIn(pieces: readonly TranscriptItem[]): EngineLog[] {
  return pieces.flatMap((piece) => (piece.kind === 'log' ? [piece.log] : []));
}

function statementsIn(pieces: readonly TranscriptItem[]): NumberedLines[] {
  return pieces.flatMap((piece) => (piece.kind === 'statement' ? [piece.statement] : []));
}
