import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { audit } from '../../src/audit/index.js';

export const HINTED = '/*+ IndexScan(l loans_reader_idx) */ SELECT l.id FROM loans l WHERE l.reader = 7';
export const UNHINTED = 'SELECT l.id FROM loans l WHERE l.reader = 7';

export const byIndex = (value = '7') =>
  `Index Scan using loans_reader_idx on loans l  (cost=0.29..8.31 rows=1 width=4)\n  Index Cond: (reader = ${value})`;
export const bySeqScan = (value = '7') =>
  `Seq Scan on loans l  (cost=0.00..170.00 rows=1 width=4)\n  Filter: (reader = ${value})`;

export const planned = (sql, plan, ms = 1) => `duration: ${ms.toFixed(3)} ms  plan:\nQuery Text: ${sql}\n${plan}`;
export const repeated = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Entries are a minute apart, from 09:00. */
export const minute = (index) => new Date(Date.UTC(2026, 10, 3, 9, index)).toISOString().slice(0, 19).replace('T', ' ');
export const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

const layout =
  (write) =>
  (messages, from = 0) =>
    messages.map((message, index) => `${write(message, minute(from + index))}\n`).join('');

export const withPrefix = (prefix) => layout((message, time) => prefix(time) + message.replaceAll('\n', '\n\t'));
export const stderr = withPrefix((time) => `${time}.250 UTC [81] LOG:  `);
export const csvlog = layout(
  (message, time) =>
    `${time}.250 UTC,"app","library",81,"[local]",6908a1b2.51,3,"SELECT",${minute(0)} UTC,3/7,0,LOG,00000,${quoted(message)},,,,,,,,,"psql","client backend",,0`,
);
export const jsonlog = layout((message, time) =>
  JSON.stringify({ timestamp: `${time}.250 UTC`, pid: 81, error_severity: 'LOG', message }),
);
export const greenplum = layout(
  (message, time) =>
    `${time}.250000 UTC,"app","library",p81,th-5,"[local]",,${minute(0)} UTC,0,con7,cmd2,seg-1,,,,sx1,"LOG","00000",${quoted(message)},,,,,,,0,,"auto_explain.c",402,`,
);

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'hintcheck-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Audits one text, or files by their names. */
export function audited(log, options = {}) {
  const files = typeof log === 'string' || Buffer.isBuffer(log) ? { 'server.log': log } : log;
  const folder = folderWith(files);
  return audit({ files: Object.keys(files).map((name) => join(folder, name)), ...options });
}

/** Each query as `calls: calls of each plan: verdicts`. */
export const gist = ({ queries }) =>
  queries.map(({ calls, plans, hints }) =>
    [calls, plans.map((plan) => plan.calls).join(' '), hints.map(({ verdict }) => verdict).join(' ')].join(': '),
  );

export const skips = ({ skipped }) => Object.fromEntries(skipped.map(({ reason, entries }) => [reason, entries]));
