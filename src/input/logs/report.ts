// The list of hints under headings that pg_hint_plan and GPORCA both print.

import { enforceLimit } from '../../limits.js';
import { isBoundary } from '../boundary.js';
import { lineAt, type NumberedLines, nextFilled, numberAt, occurrences, textAt } from '../source.js';
import type { LogEntry, LogStatus } from '../types.js';
import { fromGporcaNotation, isGporcaNotation } from './gporca.js';

const HEADINGS: ReadonlyMap<string, LogStatus> = new Map([
  ['used hint:', 'used'],
  ['not used hint:', 'unused'],
  ['duplication hint:', 'duplicate'],
  ['error hint:', 'error'],
]);

const REPRINTED_HINT = /^[A-Z][a-z]\w{0,30}\(/;
const MAX_LINES_OF_HINT = 20;

export function isReportHeading(text: string): boolean {
  return HEADINGS.has(text);
}

export function pastReport(source: NumberedLines, start: number): number {
  let end = start + 1;
  for (let at = nextFilled(source, end); at < source.lines.length; at = nextFilled(source, end)) {
    const text = textAt(source, at);
    if (REPRINTED_HINT.test(text)) end = pastHint(source, at);
    else if ((isReportHeading(text) && text !== 'used hint:') || isGporcaNotation(text)) end = at + 1;
    else break;
  }
  return end;
}

/** A quoted name may hold line breaks. */
function pastHint(source: NumberedLines, start: number): number {
  let quotes = 0;
  for (let at = start; at < start + MAX_LINES_OF_HINT && !isBoundary(textAt(source, at)); at++) {
    quotes += occurrences(lineAt(source, at), '"');
    if (quotes % 2 === 0) return at + 1;
  }
  return start + 1;
}

export function reportEntries(report: NumberedLines): LogEntry[] {
  const entries: LogEntry[] = [];
  let status: LogStatus | undefined;
  for (let at = 0, end = 0; at < report.lines.length; at = nextFilled(report, end)) {
    const text = textAt(report, at);
    const line = numberAt(report, at);
    end = REPRINTED_HINT.test(text) ? pastHint(report, at) : at + 1;
    if (isReportHeading(text) || !status) status = HEADINGS.get(text);
    else if (isGporcaNotation(text)) {
      for (const hint of fromGporcaNotation(text)) entries.push({ text: hint, status, source: 'gporca', line });
    } else entries.push({ text: report.lines.slice(at, end).join('\n').trim(), status, source: 'pg_hint_plan', line });
    enforceLimit('items', entries.length);
  }
  return entries;
}
