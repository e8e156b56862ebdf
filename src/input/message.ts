import { sliceOf } from '../explain-parsers/plan-text.js';
import { isBoundary } from './boundary.js';
import { isReportHeading, pastReport } from './logs/report.js';
import { type MessageSeverity, messageHead } from './severity.js';
import { lineAt, type NumberedLines, nextFilled, numberAt, occurrences, type Parsed, textAt } from './source.js';
import { statementFrom } from './statement.js';

/** Something that the server said, with the DETAIL and STATEMENT that belong to it. */
export interface Message {
  readonly severity: MessageSeverity;
  /** Without the severity and what stood before it. */
  readonly body: NumberedLines;
  readonly text: string;
  readonly line: number;
  readonly detail?: string;
  readonly statement?: NumberedLines;
}

const LOGGED_STATEMENT = /^(?:duration: [\d.]+ ms {1,2})?(?:statement|execute [^:]{1,80}): ?/;

export function readMessage(source: NumberedLines, at: number): Parsed<Message> | undefined {
  const first = readPart(source, at);
  if (!first) return undefined;
  let { value: message, end } = first;
  if (message.severity === 'statement') return first;
  for (let next = nextFilled(source, end); isAttachment(source, next); next = nextFilled(source, end)) {
    const part = readPart(source, next);
    if (!part) break;
    if (part.value.severity === 'detail') message = { ...message, detail: part.value.text };
    if (part.value.severity === 'statement') message = { ...message, statement: part.value.body };
    end = part.end;
  }
  return { value: message, end };
}

function isAttachment(source: NumberedLines, at: number): boolean {
  const head = messageHead(textAt(source, at));
  return head !== undefined && head.severity !== 'error' && head.severity !== 'notice';
}

function readPart(source: NumberedLines, at: number): Parsed<Message> | undefined {
  const text = textAt(source, at);
  const head = messageHead(text) ?? (text === 'used hint:' ? ({ severity: 'notice', text } as const) : undefined);
  if (!head) return undefined;
  const label = head.severity === 'statement' ? '' : LOGGED_STATEMENT.exec(head.text)?.[0];
  const severity = label === undefined ? head.severity : 'statement';
  const { value: body, end } =
    label === undefined ? bodyFrom(source, at, head.text) : statementFrom(source, at, head.text.slice(label.length));
  return { value: { severity, body, text: body.lines.join('\n').trim(), line: numberAt(source, at) }, end };
}

function bodyFrom(source: NumberedLines, at: number, first: string): Parsed<NumberedLines> {
  const end = bodyEnd(source, at, first);
  const { lines, numbers } = sliceOf(source, at, end);
  return { value: { lines: lines.with(0, first), numbers }, end: pastErrorPosition(source, end) };
}

function bodyEnd(source: NumberedLines, at: number, first: string): number {
  const second = nextFilled(source, at + 1);
  if (isReportHeading(first)) return pastReport(source, at);
  if (isReportHeading(textAt(source, second))) return pastReport(source, second);
  // Doris starts the text of a syntax error on a line of its own.
  if (first.endsWith('=') && !isBoundary(textAt(source, second))) return second + 1;
  return quoteEnd(source, at, first);
}

/** A quoted hint or query may span lines. A quote that is never closed was not one. */
function quoteEnd(source: NumberedLines, start: number, first: string): number {
  let quotes = occurrences(first, '"');
  let at = start + 1;
  for (; quotes % 2 === 1; at++) {
    if (at >= source.lines.length || isBoundary(textAt(source, at))) return start + 1;
    quotes += occurrences(lineAt(source, at), '"');
  }
  return at;
}

/** psql shows where an error is, in two lines between the message and its DETAIL. */
function pastErrorPosition(source: NumberedLines, at: number): number {
  return textAt(source, at + 1) === '^' ? at + 2 : at;
}
