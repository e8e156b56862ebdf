import type { PlanText } from '../explain-parsers/plan-text.js';
import { enforceLimit } from '../limits.js';
import { FRAMINGS } from './framings/index.js';
import { COLUMN, isFence } from './landmarks.js';
import { logOfNotice } from './logs/notices.js';
import { type Message, readMessage } from './message.js';
import { captureOf } from './result.js';
import { type NumberedLines, nextFilled, numberAt, type Parsed, textAt } from './source.js';
import { readStatement } from './statement.js';
import type { Capture, EngineLog } from './types.js';

export type TranscriptItem =
  | { readonly kind: 'plan'; readonly capture: Capture }
  | { readonly kind: 'error'; readonly message: Message }
  | { readonly kind: 'statement'; readonly statement: NumberedLines }
  | { readonly kind: 'log'; readonly log: EngineLog }
  | { readonly kind: 'duration'; readonly ms: number }
  | { readonly kind: 'fence' };

const AUTO_EXPLAIN = /^duration: (?<ms>[\d.]+) ms +plan:/;
const NAMES_COLUMN = new RegExp(`^\\W{0,1000}${COLUMN}`);

/** Finds the plans, statements and messages in a text. Prose and the client's own chatter are passed over. */
export function scan(source: NumberedLines): TranscriptItem[] {
  const pieces: TranscriptItem[] = [];
  let items = 0;
  let otherLines = 0;
  for (let at = nextFilled(source, 0); at < source.lines.length; ) {
    const found = pieceAt(source, at);
    if (found?.value) pieces.push(found.value);
    if (found) items += found.value?.kind === 'log' ? found.value.log.entries.length + 1 : 1;
    else otherLines++;
    enforceLimit('items', items);
    enforceLimit('otherLines', otherLines);
    at = nextFilled(source, found?.end ?? at + 1);
  }
  return pieces;
}

function pieceAt(source: NumberedLines, at: number): Parsed<TranscriptItem | undefined> | undefined {
  if (isFence(textAt(source, at))) return { value: { kind: 'fence' }, end: at + 1 };
  const message = readMessage(source, at);
  if (message) return { value: pieceOfMessage(message.value), end: message.end };
  for (const framing of FRAMINGS) {
    const result = framing(source, at);
    if (result)
      return { value: { kind: 'plan', capture: captureOf(result.value, headingAt(source, at)) }, end: result.end };
  }
  const statement = readStatement(source, at);
  return statement && { value: { kind: 'statement', statement: statement.value }, end: statement.end };
}

/** The column's name is on a result's first line or, below a record's number, on its second. */
function headingAt(source: NumberedLines, start: number): PlanText['heading'] {
  const at = [start, nextFilled(source, start + 1)].find((one) => NAMES_COLUMN.test(textAt(source, one)));
  return at === undefined ? undefined : { line: numberAt(source, at), text: textAt(source, at) };
}

function pieceOfMessage(message: Message): TranscriptItem | undefined {
  if (message.severity === 'error') return { kind: 'error', message };
  if (message.severity === 'statement') return { kind: 'statement', statement: message.body };
  const ms = AUTO_EXPLAIN.exec(message.text)?.groups?.ms;
  if (ms) return { kind: 'duration', ms: Number(ms) };
  const log = logOfNotice(message);
  return log && { kind: 'log', log };
}
