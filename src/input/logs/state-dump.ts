import { enforceLimit } from '../../limits.js';
import type { LogEntry, LogStatus } from '../types.js';

const STATUSES: Readonly<Record<string, LogStatus>> = {
  used: 'used',
  'not used': 'unused',
  duplicate: 'duplicate',
  error: 'error',
};

const TOKEN = /\{(?<list>used|not used|duplicate|error) hints:|"[^"]*"|(?<keyword>\b[A-Z]\w{0,30}\()|[()]/g;

/** Reads the one-line report of `pg_hint_plan.debug_print = verbose`, whose hints follow each other without a gap. */
export function stateDumpEntries(text: string, line: number): LogEntry[] {
  const entries: LogEntry[] = [];
  let status: LogStatus | undefined;
  let start: number | undefined;
  let depth = 0;
  for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
    if (groups?.list) status = STATUSES[groups.list];
    if (groups?.keyword) start ??= index;
    if (token.endsWith('(')) depth++;
    if (token !== ')' || --depth > 0) continue;
    if (status && start !== undefined) {
      entries.push({ text: text.slice(start, index + 1), status, source: 'pg_hint_plan', line });
      enforceLimit('items', entries.length);
    }
    start = undefined;
  }
  return entries;
}
