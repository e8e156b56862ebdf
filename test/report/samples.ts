import type { ComparedRow } from '../../src/diff/types.js';
import type { HintReport } from '../../src/results.js';
import type { VerifyResult } from '../../src/verify/types.js';

export const sources = {
  before: { name: 'before.txt', text: 'Hash Join\n  ->  Seq Scan on loans l\n  ->  Seq Scan on books b\n' },
  after: {
    name: 'after.txt',
    text: 'Nested Loop\n  ->  Seq Scan on loans l\n  ->  Index Scan using books_pkey on books b\n',
  },
  sql: {
    name: 'query.sql',
    text: '/*+ NestLoop(l b) SeqScan(loans) */\nSELECT * FROM loans l JOIN books b ON b.id = l.book\n',
  },
};

export const effective: HintReport = {
  text: 'NestLoop(l b)',
  verdict: 'effective',
  summary: 'hash join → nested loop',
  evidence: [
    { input: 'before', message: 'a hash join', lines: [1], operators: [0] },
    { input: 'after', message: 'a nested loop', lines: [1], operators: [0] },
  ],
  position: { input: 'sql', line: 1, column: 5, endLine: 1, endColumn: 18 },
};

export const ignored: HintReport = {
  text: 'SeqScan(loans)',
  verdict: 'ignored',
  summary: '"loans" is called "l" in this query',
  cause: { code: 'name-behind-alias', message: '"loans" is called "l" in this query' },
  fix: { text: 'SeqScan(l)', edits: [{ start: 26, end: 31, text: 'l' }], safe: true },
  evidence: [],
  position: { input: 'sql', line: 1, column: 19, endLine: 1, endColumn: 33 },
};

export function row(depth: number, line: number, label: string, changes: number[] = []): ComparedRow {
  return {
    depth,
    kind: depth ? 'scan' : 'join',
    label,
    relation: depth ? label.split(' ').at(-1) : undefined,
    lines: [line],
    operators: [line - 1],
    changes,
    status: changes.length ? 'changed' : 'same',
  };
}

export const result: VerifyResult = {
  dialect: 'postgres',
  compared: true,
  hints: [effective, ignored],
  inferred: [],
  warnings: [],
  changes: [
    {
      kind: 'join-method',
      key: 'b l',
      relations: ['b', 'l'],
      message: 'l and b: hash join → nested loop',
      lines: { before: [1], after: [1] },
      operators: { before: [0], after: [0] },
      hint: 'NestLoop(l b)',
    },
    {
      kind: 'scan',
      key: 'b',
      relations: ['b'],
      message: 'b: seq scan → index scan',
      lines: { before: [3], after: [3] },
      operators: { before: [2], after: [2] },
    },
  ],
  trees: {
    before: [row(0, 1, 'Hash join', [0]), row(1, 2, 'Seq scan on loans l'), row(1, 3, 'Seq scan on books b', [1])],
    after: [row(0, 1, 'Nested loop', [0]), row(1, 2, 'Seq scan on loans l'), row(1, 3, 'Index scan on books b', [1])],
    aligned: [0, 1, 2].map((index) => ({ before: index, after: index })),
  },
};

export const HOSTILE =
  '</script><img src=x onerror=alert(1)> ]]> & "q" `t` ``` **b** [l](http://example.com) | %0A\n::error::x \x1b[31m\x07\x9b\u202e';

/** A result with `HOSTILE` wherever users' text can stand. */
export const hostile = {
  sources: { ...sources, sql: { name: 'a b,c:<d>`.sql', text: HOSTILE } },
  result: {
    ...result,
    hints: [{ ...ignored, text: HOSTILE, summary: HOSTILE, fix: { text: HOSTILE, edits: [], safe: false } }],
    warnings: [{ code: 'hints-not-read', message: HOSTILE, checklist: [HOSTILE] }],
    trees: { after: [row(0, 1, HOSTILE)], aligned: [{ after: 0 }] },
  } satisfies VerifyResult,
};

/** A union of `size` scans, of which one in the middle changed. */
export function wide(size: number) {
  const middle = size / 2;
  const scans = Array.from({ length: size - 1 }, (_, at) =>
    row(1, at + 2, `Scan on part_${at + 1}`, at + 1 === middle ? [0] : []),
  );
  const rows = [{ ...row(0, 1, 'Append'), kind: 'set-operation' } as const, ...scans];
  const text = rows.map(({ label }) => label).join('\n');
  const lines = { before: [middle + 1], after: [middle + 1] };
  const operators = { before: [middle], after: [middle] };
  return {
    sources: { before: { name: 'before.txt', text }, after: { name: 'after.txt', text }, sql: sources.sql },
    result: {
      ...result,
      hints: [{ ...effective, evidence: [{ input: 'after', message: 'a scan', lines: [10], operators: [9] }] }],
      changes: [{ kind: 'scan', key: 'p', relations: ['p'], message: 'p: seq scan → index scan', lines, operators }],
      trees: { before: rows, after: rows, aligned: rows.map((_, index) => ({ before: index, after: index })) },
    } satisfies VerifyResult,
  };
}
