import { describe, expect, test } from 'vitest';
import { readCaptures } from '../../src/input/index.js';
import type { Capture } from '../../src/input/types.js';
import { pastes, print } from './framings.js';
import { costsOff, lines, onlyCapture, shape } from './plans.js';

const said = ({ log }: Capture) =>
  log.entries.map(({ status, text, message }) => [status, text, message].join(' ').trim());
const report = (hint: string) => ['LOG:  pg_hint_plan:', 'used hint:', hint, 'not used hint:', 'error hint:', ''];

describe('pg_hint_plan', () => {
  const log = lines(`
psql:q.sql:4: INFO:  pg_hint_plan: hint syntax error at or near "HashJoin(l)
  SeqScan(b) "
DETAIL:  HashJoin hint requires at least two relations.
psql:q.sql:4: INFO:  invalid value for parameter "work_mem": "lots"
psql:q.sql:4: INFO:  invalid value for parameter "work_mem": "lots"
psql:q.sql:4: LOG:  available indexes for IndexScan(b): books_pkey
psql:q.sql:4: LOG:  pg_hint_plan:
used hint:
SeqScan(l)
not used hint:
TidScan(x)
duplication hint:
IndexScan(l)
error hint:
HashJoin(l)
`);
  const entries = ['used SeqScan(l)', 'unused TidScan(x)', 'duplicate IndexScan(l)', 'error HashJoin(l)'];

  test.each(Object.entries(pastes))('the report survives %s, before the plan or after it', (_, paste) => {
    expect(said(onlyCapture(paste([...log, ...costsOff].join('\n'))))).toEqual(entries);
    expect(said(onlyCapture(paste([...costsOff, ...log].join('\n'))))).toEqual(entries);
  });

  test('an entry has its source and line', () => {
    expect(onlyCapture(log, costsOff).log.entries[0]).toEqual({
      text: 'SeqScan(l)',
      status: 'used',
      source: 'pg_hint_plan',
      line: 9,
    });
  });

  test('each complaint comes once', () => {
    expect(onlyCapture(log, costsOff).log.messages).toEqual([
      {
        text: 'pg_hint_plan: hint syntax error at or near "HashJoin(l)\n  SeqScan(b) "',
        detail: 'HashJoin hint requires at least two relations.',
        line: 1,
      },
      { text: 'invalid value for parameter "work_mem": "lots"', line: 4 },
    ]);
  });

  test('a name may hold a line break', () => {
    expect(said(onlyCapture(report('SeqScan("a\nb")'), costsOff))).toEqual(['used SeqScan("a\nb")']);
  });

  test('the verbose report', () => {
    const dump =
      'LOG:  pg_hint_plan[qno=0x2]: HintStateDump: {used hints:SeqScan("a)")Leading((l b))}, {not used hints:(none)}, {duplicate hints:(none)}, {error hints:Rows(l #1)}';
    expect(said(onlyCapture(dump, costsOff))).toEqual([
      'used SeqScan("a)")',
      'used Leading((l b))',
      'error Rows(l #1)',
    ]);
  });

  const [a, b] = [report('SeqScan(a)'), report('SeqScan(b)')];
  test.each([
    ['each before its plan', [a, costsOff, b, costsOff], [['used SeqScan(a)'], ['used SeqScan(b)']]],
    ['each after its plan', [costsOff, a, costsOff, b], [['used SeqScan(a)'], ['used SeqScan(b)']]],
    ['one between two', [costsOff, b, costsOff], [[], ['used SeqScan(b)']]],
    ['one ahead of the next statement', [costsOff, a, 'EXPLAIN SELECT 2;', costsOff], [['used SeqScan(a)'], []]],
    ["one inside the first plan's fence", ['```', costsOff, a, '```', '```', costsOff], [['used SeqScan(a)'], []]],
    ["an earlier query's", ['SELECT 1;', a, 'EXPLAIN SELECT 2;', costsOff], [[]]],
    ["a later query's", [costsOff, 'SELECT 1;', a], [[]]],
  ])('reports: %s', (_, parts, expected) => {
    expect(readCaptures(parts.flat().join('\n')).map(said)).toEqual(expected);
  });
});

describe('GPORCA', () => {
  const stamp = 'LOG:  2026-03-09 10:15:42:000001 UTC,THD000';

  test.each([
    ['ScanHint: l[indexes: types:SeqScan]', ['SeqScan(l)']],
    ['ScanHint: l[indexes:i,j types:IndexScan,NoSeqScan]', ['IndexScan(l i j)', 'NoSeqScan(l)']],
    ['RowHint: b,l *2.500000', ['Rows(b l *2.5)']],
    ['JoinHint:(l (b m))', ['Leading((l (b m)))']],
    ['JoinHint:l b m', ['Leading(l b m)']],
    ['JoinTypeHint: aliases:b,l type:NestedLoopJoin', ['NestLoop(b l)']],
    ['JoinTypeHint: aliases:b,l type:NoHashJoin', ['NoHashJoin(b l)']],
  ])('%s', (entry, hints) => {
    const { log } = onlyCapture(`${stamp},TRACE,"PlanHint: [`, 'used hint:', 'not used hint:', entry, ']",', costsOff);
    expect(log.entries).toEqual(hints.map((text) => ({ text, status: 'unused', source: 'gporca', line: 4 })));
  });

  test('a trace that is wider than the plan is not taken for a wrapped line', () => {
    const trace = [`${stamp},TRACE,"PlanHint: [`, 'used hint:', 'JoinHint:l b', 'not used hint:', ']",'];
    const { log } = onlyCapture(...trace, 'Seq Scan on loan l', '  Filter: (id < 9)');
    expect(log.entries).toMatchObject([{ text: 'Leading(l b)', status: 'used' }]);
  });

  test('the fallback notice, or the trace without it', () => {
    const trace = `${stamp},ERROR,"Falling back to the planner because of this",`;
    const text = 'GPORCA failed to produce a plan, falling back to Postgres-based planner';
    expect(onlyCapture(trace, `INFO:  ${text}`, 'DETAIL:  Why.', costsOff).log.fallback).toEqual({
      text,
      detail: 'Why.',
      line: 2,
    });
    expect(onlyCapture(trace, costsOff).log.fallback).toEqual({
      text: 'Falling back to the planner because of this',
      line: 1,
    });
  });
});

describe("Doris's Hint log", () => {
  test.each([
    [
      'Hint log:\nUsed:  leading(l { b m } )  [shuffle]_2 ORDERED \nUnUsed:',
      ['used leading(l { b m } )', 'used [shuffle]_2', 'used ORDERED'],
    ],
    ['Used:\nUnused: use_mv([b, v] ) use_some_rule', ['unused use_mv([b, v] )', 'unused use_some_rule']],
    [
      'Hint log:\nUsed:\nUnUsed:\nSyntaxError: leading(l x) Msg:can not find table: x leading(l l) Msg:duplicated table:l',
      ['error leading(l x) can not find table: x', 'error leading(l l) duplicated table:l'],
    ],
  ])('%j', (log, expected) => {
    for (const framing of ['bare', 'mysql table', 'mysql vertical']) {
      const capture = onlyCapture(print(framing, [...shape, '', ...lines(log)]));
      expect(said(capture)).toEqual(expected);
      expect(capture.plan?.lines).toEqual(shape);
    }
  });
});

describe('plan advice', () => {
  const advice = ['SEQ_SCAN(l) /* matched */', 'HASH_JOIN(b) /* matched, failed */', 'NO_GATHER(x) /* not matched */'];
  const expected = [
    'used SEQ_SCAN(l) matched',
    'unused HASH_JOIN(b) matched, failed',
    'unused NO_GATHER(x) not matched',
  ];

  test('is taken out of a text plan', () => {
    const capture = onlyCapture(
      costsOff,
      'Supplied Plan Advice:',
      advice.map((item) => `  ${item}`),
      'Planning Time: 1 ms',
    );
    expect(said(capture)).toEqual(expected);
    expect(capture.plan?.lines).toEqual([...costsOff, 'Planning Time: 1 ms']);
  });

  test('is read from JSON', () => {
    const json = JSON.stringify([{ Plan: {}, 'Supplied Plan Advice': advice.join('\n') }], null, 2);
    expect(said(onlyCapture(json))).toEqual(expected);
  });
});
