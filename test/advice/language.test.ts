import { describe, expect, test } from 'vitest';
import { pin, verify } from '../../src/index.js';

const SQL = 'SELECT * FROM trip t JOIN truck k ON k.id = t.ref JOIN depot "D" ON "D".id = k.ref';

const BEFORE = `Hash Join
  Hash Cond: (k.ref = "D".id)
  ->  Hash Join
        Hash Cond: (t.ref = k.id)
        ->  Seq Scan on trip t
        ->  Hash
              ->  Seq Scan on truck k
  ->  Hash
        ->  Seq Scan on depot "D"`;

const AFTER = `Hash Join
  Hash Cond: (t.ref = k.id)
  ->  Seq Scan on trip t
  ->  Hash
        ->  Nested Loop
              ->  Seq Scan on truck k
              ->  Memoize
                    Cache Key: k.ref
                    ->  Index Scan using depot_pkey on depot "D"
                          Index Cond: (id = k.ref)`;

function judged(advice: string | undefined, rest = {}) {
  const { hints } = verify({ before: BEFORE, after: AFTER, sql: SQL, advice, ...rest });
  return hints.map(({ verdict, cause, fix }) => [verdict, cause?.code, fix?.text].filter(Boolean).join(' '));
}

describe('advice on two plans', () => {
  test.each([
    ['JOIN_ORDER(t (k "D"))', 'effective'],
    ['JOIN_ORDER(t {"D" k})', 'effective'],
    ['JOIN_ORDER(t ("D" k))', 'ignored sides-swapped'],
    ['JOIN_ORDER(t k)', 'ignored other-order'],
    ['JOIN_ORDER(k "D")', 'ignored other-order'],
    ['JOIN_ORDER(t)', 'redundant'],
    ['JOIN_ORDER({t k "D"})', 'redundant'],
    ['HASH_JOIN((k "D"))', 'effective'],
    ['HASH_JOIN(t)', 'ignored sides-swapped'],
    ['HASH_JOIN((t k))', 'ignored join-not-formed'],
    ['NESTED_LOOP_MEMOIZE("D")', 'effective'],
    ['NESTED_LOOP_PLAIN("D")', 'ignored other-method'],
    ['seq_scan ( T#1 /* the driver */ )', 'redundant'],
    ['INDEX_SCAN("D" depot_pkey)', 'effective'],
    ['INDEX_SCAN("D" depot_ref_idx)', 'ignored other-index'],
    ['INDEX_SCAN("D" public.depot_pkey)', 'unverifiable not-in-this-form'],
    ['INDEX_ONLY_SCAN("D" depot_pkey)', 'ignored other-scan INDEX_SCAN("D" depot_pkey)'],
    ['TID_SCAN(t)', 'ignored other-scan'],
    ['NO_GATHER(t)', 'redundant'],
    ['GATHER(t)', 'ignored other-parallelism'],
    ['PARTITIONWISE(t)', 'ignored not-a-table'],
    ['SEMIJOIN_UNIQUE(k)', 'ignored join-not-formed'],
    ['DO_NOT_SCAN(t)', 'ignored other-scan'],
    ['DO_NOT_SCAN(t@minmax_1)', 'unverifiable not-in-plans'],
    ['SEQ_SCAN(D)', 'ignored name-case SEQ_SCAN("D")'],
    ['SEQ_SCAN(truck)', 'ignored name-behind-alias SEQ_SCAN(k)'],
    ['SEQ_SCAN(t#2)', 'ignored name-out-of-scope SEQ_SCAN(t)'],
    ['SEQ_SCAN(t@any_1)', 'ignored name-out-of-scope SEQ_SCAN(t)'],
    ['SEQ_SCAN(t/public.trip)', 'ignored unknown-name SEQ_SCAN(t)'],
    ['SEQ_SCAN(nobody)', 'ignored unknown-name'],
    ['SEQ_SCAN()', 'ignored wrong-arguments'],
    ['SeqScan(t)', 'invalid unknown-keyword SEQ_SCAN(t)'],
    ['MERGE_JOIN(k)', 'invalid unknown-keyword MERGE_JOIN_PLAIN(k)'],
    ['SEQ_SCAN(t, k)', 'invalid syntax-error SEQ_SCAN(t k)'],
    ['SEQ_SCAN(t/trip_1)', 'invalid syntax-error'],
  ])('%s: %s', (advice, want) => expect(judged(advice)).toEqual([want]));

  test('without the SQL, only a change shows that a name is whole', () => {
    const [kept, changed] = ['SEQ_SCAN(t)', 'INDEX_SCAN("D" depot_pkey)'];
    expect([kept, changed, `${kept} ${changed}`].map((advice) => judged(advice, { sql: undefined }))).toEqual([
      ['unverifiable needs-sql'],
      ['effective'],
      ['unverifiable needs-sql', 'unverifiable needs-sql'],
    ]);
  });

  test('a list is one request a name', () => {
    const { hints } = verify({ after: AFTER, sql: SQL, advice: 'seq_scan(t k "D")' });
    expect(hints.map(({ text, verdict }) => `${text} ${verdict}`)).toEqual([
      'seq_scan(t) satisfied',
      'seq_scan(k) satisfied',
      'seq_scan("D") ignored',
    ]);
  });

  test('one syntax error loses all the advice', () => {
    expect(judged('JOIN_ORDER(t (k "D")) HASH_JOIN({k})')).toEqual([
      'ignored statement-rejected',
      'invalid syntax-error',
    ]);
  });

  test('a change is credited to the advice that asked for it', () => {
    const { changes } = verify({ before: BEFORE, after: AFTER, advice: 'INDEX_SCAN("D" depot_pkey)' });
    expect(changes.filter(({ hint }) => hint).map(({ kind }) => kind)).toEqual(['scan']);
  });

  test('advice that changed nothing and does not hold gets its own checklist', () => {
    const { warnings } = verify({ before: BEFORE, after: BEFORE, advice: 'MERGE_JOIN_PLAIN(k)' });
    expect(warnings[0]?.checklist?.[0]).toContain("LOAD 'pg_plan_advice'");
  });

  test('a version before 19 takes none', () => {
    expect(judged('SEQ_SCAN(t)', { engineVersion: 18 })).toEqual(['ignored needs-newer-version']);
  });

  test('empty advice, and advice for another engine, are errors', () => {
    const usage = expect.objectContaining({ code: 'usage', message: expect.stringContaining('takes no plan advice') });
    expect(() => judged(' ')).toThrow(expect.objectContaining({ code: 'no-hints' }));
    expect(() => judged('SEQ_SCAN(t)', { dialect: 'cloudberry' })).toThrow(usage);
    expect(() => pin({ plan: AFTER, as: 'advice', dialect: 'hologres' })).toThrow(usage);
  });

  test("the server's refusal of the setting stands in for the plan", () => {
    const after = 'ERROR:  invalid value for parameter "pg_plan_advice.advice": "SEQ_SCAN(t"';
    expect(judged('SEQ_SCAN(t', { before: undefined, after })).toEqual(['invalid syntax-error']);
  });
});

describe("the server's feedback", () => {
  const withFeedback = (...lines: string[]) => ({ after: `${AFTER}\nSupplied Plan Advice:\n  ${lines.join('\n  ')}` });

  test.each([
    ['INDEX_SCAN("D" public.depot_pkey) /* matched */', 'effective'],
    ['SEQ_SCAN(t) /* matched, conflicting */', 'redundant'],
    ['TID_SCAN(t) /* matched, conflicting, failed */', 'ignored overridden'],
    ['INDEX_SCAN("D" other.depot_pkey) /* matched, inapplicable, failed */', 'ignored engine-unused'],
    ['DO_NOT_SCAN(t@minmax_1) /* matched */', 'redundant'],
  ])('%s: %s', (line, want) => expect(judged(undefined, withFeedback(line))).toEqual([want]));

  test.each([
    ['SEQ_SCAN(t) /* not matched */', 'unused'],
    ['SEQ_SCAN("D") /* matched */', 'used'],
  ])('%s disagrees with the plan, and does not pass', (line, engineSays) => {
    const { hints, warnings } = verify(withFeedback(line));
    expect(hints).toMatchObject([{ verdict: 'ignored', engineSays }]);
    expect(warnings.map(({ code }) => code)).toEqual(['log-disagrees']);
  });

  test('advice that the server was not given does not pass', () => {
    expect(judged('seq_scan(t#1 k)', withFeedback('SEQ_SCAN(t) /* matched */'))).toEqual([
      'redundant',
      'ignored engine-unused',
    ]);
  });
});

describe('a join on a foreign server', () => {
  const sql = 'SELECT * FROM trip t JOIN truck ON t.ref = truck.id JOIN depot d ON t.id = d.id';
  const after = `Hash Join
  Hash Cond: (t.id = d.id)
  ->  Foreign Scan
        Relations: (far.trip t) INNER JOIN (far.truck)
  ->  Hash
        ->  Seq Scan on depot d`;

  test.each([
    ['FOREIGN_JOIN((truck t))', 'satisfied'],
    ['FOREIGN_JOIN((truck t d))', 'ignored other-method'],
    ['FOREIGN_JOIN((t d))', 'ignored join-not-formed'],
    ['JOIN_ORDER({t truck} d)', 'satisfied'],
    ['JOIN_ORDER(t truck d)', 'ignored join-not-formed'],
  ])('%s: %s', (advice, want) => expect(judged(advice, { before: undefined, sql, after })).toEqual([want]));

  test('is pinned', () => {
    expect(pin({ plan: after, as: 'advice' }).hints).toEqual(
      expect.arrayContaining(['JOIN_ORDER({t truck} d)', 'FOREIGN_JOIN((t truck))']),
    );
  });
});

describe('pin', () => {
  const needed = [
    'JOIN_ORDER(t (k "D"))',
    'NESTED_LOOP_MEMOIZE("D")',
    'HASH_JOIN((k "D"))',
    'INDEX_SCAN("D" depot_pkey)',
  ];

  test('with a plan to leave, it writes only what that lacks', () => {
    expect(pin({ plan: AFTER, from: BEFORE, as: 'advice' }).hints).toEqual(needed);
  });

  test.each([SQL, `${SQL}; -- done\n`])('the SQL gets a SET that verify reads, once: %#', (given) => {
    const { sql = '' } = pin({ plan: AFTER, from: BEFORE, sql: given, as: 'advice' });
    expect(sql).toContain(
      `SET pg_plan_advice.advice = '\n  ${needed.join('\n  ')}\n';\n${SQL};\nRESET pg_plan_advice.advice;`,
    );
    expect(judged(undefined, { sql })).toEqual(needed.map(() => 'effective'));
    expect(pin({ plan: AFTER, from: BEFORE, sql, as: 'advice' }).sql).toBe(sql);
  });

  test("a quote in a name stays inside the SET's string", () => {
    const plan = `Seq Scan on trip "it's"`;
    const { sql } = pin({ plan, sql: `SELECT * FROM trip "it's"`, as: 'advice' });
    expect(sql).toContain(`SEQ_SCAN("it''s")`);
    expect(verify({ after: plan, sql }).hints.map(({ verdict }) => verdict)).toEqual(['satisfied', 'satisfied']);
  });

  test('differences are inferred as advice only where a plan shows that the server takes it', () => {
    const after = `${AFTER}\nGenerated Plan Advice:\n  SEQ_SCAN(t\n   k)\n  ${needed.join('\n  ')}\nExecution Time: 1.0 ms`;
    expect(verify({ before: BEFORE, after }).inferred).toEqual(needed);
    expect(verify({ before: BEFORE, after: AFTER }).inferred).toContain('IndexScan(D depot_pkey)');
  });
});
